#include "api/serialize.h"

#include "base/thread.h"
#include "blame/device_loss.h"
#include "common/clock.h"
#include "history/poll.h"

/* The holder may be waiting for something that this thread is to do, and a lost proof is better than a
 * deadlock. */
#define PATIENCE (10 * SECOND)

static atomic_bool turn_taken;

/* A wait inside a callback can block the very thread that would end it. */
static void drain(void)
{
    const struct device *failed = thread_state.in_callback ? NULL : poll_drain();
    if (failed && device_loss_investigate(failed->platform, (struct symptom){0}))
        device_loss_file_held();
}

bool serialize_before(bool blocked)
{
    if (blocked || thread_state.in_callback)
        return false;
    uint64_t began = 0;
    while (atomic_exchange(&turn_taken, true)) {
        began = began ? began : clock_now();
        if (clock_now() - began > PATIENCE)
            break;
        clock_sleep(MILLISECOND / 20);
    }
    drain();
    return true;
}

void serialize_after(bool has_turn)
{
    drain();
    if (has_turn)
        turn_taken = false;
}
