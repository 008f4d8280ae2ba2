/* The one pass that every command makes. Its handler describes it; then it is checked, shown to the
 * observers, forwarded and recorded, and the observers are shown the result. */
#ifndef API_ENQUEUE_H
#define API_ENQUEUE_H

#include "blame/current_call.h"
#include "call/call.h"
#include "history/history.h"

struct enqueue_pass {
    struct enqueue enqueue;
    struct command_facts facts; /* what history will keep */
    bool waits_for_all;         /* a marker or barrier with no wait list */
    bool proves_finished;       /* its return means that the device has done the command */
    struct enqueue_note note;
    struct open_command recording;
    uint64_t turn; /* under CLBLAME_SYNC */
};

/* Fills in what all commands have. The handler adds the rest to pass->enqueue. */
void enqueue_describe(struct enqueue_pass *pass, struct call *call, struct queue *queue,
                      enum command_kind kind);
/* True if the command waits for a user event that may not be set. */
bool enqueue_is_blocked(const struct enqueue_pass *pass);
/* Makes the pass, with checks that may be NULL. True if the driver took the command. */
bool enqueue_run(struct enqueue_pass *pass, struct call *call, call_checks checks, const void *subject);

/* Both, for a command with nothing more to describe or check. */
bool enqueue_simply(struct call *call, enum command_kind kind);
/* The same, with hides_order set. */
bool enqueue_hiding_order(struct call *call, enum command_kind kind);

/* The parts of the pass before forwarding and after history_end, for a function that has no struct call. */
void enqueue_open(struct enqueue_pass *pass);
void enqueue_close(struct enqueue_pass *pass, bool accepted);

/* Call when the program has waited for something. */
void enqueue_note_wait(void);

#endif
