/* What every enqueue shares: its wait list, its place in history, and its event. */
#ifndef API_ENQUEUE_H
#define API_ENQUEUE_H

#include "call/call.h"
#include "history/history.h"

struct enqueue {
    struct queue *queue; /* NULL if unknown */
    struct command_facts facts;
    const struct launch *launch;
    bool proves_finished; /* its return means that the device has done the command */
    /* Takes the place of call_forward, if set. */
    bool (*forward)(struct call *call, const struct enqueue *enqueue);
};

/* Reads the wait list. Call it before call_predict. */
void enqueue_prepare(struct call *call, struct enqueue *enqueue, struct queue *queue, enum command_kind kind);
/* True if the command waits for a user event that may not be set. */
bool enqueue_is_blocked(const struct enqueue *enqueue);
/* Forwards the call, and reports a failure. True if the driver took the command. */
bool enqueue_run(struct call *call, struct enqueue *enqueue);

/* All three, with no checks. */
bool enqueue_simply(struct call *call, enum command_kind kind);

/* Call when the program has waited for something. */
void enqueue_note_wait(void);
void enqueue_collect_results(void);

#endif
