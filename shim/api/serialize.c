#include "api/serialize.h"

#include "base/thread.h"
#include "base/turn.h"
#include "blame/device_loss.h"
#include "common/clock.h"
#include "history/poll.h"

/* The holder may be waiting for something that this thread is to do, and a lost proof is better than a
 * deadlock. */
#define PATIENCE (10 * SECOND)

static struct turn enqueue_turn;

/* A wait inside a callback can block the very thread that would end it. */
static void drain(void)
{
    const struct device *failed = thread_state.in_callback ? NULL : poll_drain(NULL);
    if (failed && device_loss_investigate(failed->platform, (struct symptom){0}, CLUE_NONE))
        device_loss_file_held();
}

uint64_t serialize_before(bool blocked)
{
    if (blocked || thread_state.in_callback)
        return 0;
    uint64_t turn = turn_take(&enqueue_turn, PATIENCE);
    drain();
    return turn;
}

void serialize_after(uint64_t turn)
{
    drain();
    if (turn)
        turn_give_back(&enqueue_turn, turn);
}
