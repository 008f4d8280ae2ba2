/* Records each command as it is enqueued, and forgets it once it is known to have finished. */
#ifndef HISTORY_HISTORY_H
#define HISTORY_HISTORY_H

#include "history/queue_history.h"

void history_open_queue(struct queue *queue);
/* Call before forwarding the program's last release: its events may not keep the handle valid. */
void history_close_queue(struct queue *queue);

/* An enqueue in progress. A command is entered before the driver sees it: on a CPU it can crash the
 * process before the call returns. */
struct open_command {
    struct queue *queue;
    struct queue_history *history; /* NULL if the queue has none */
    struct position position;
    struct command *command; /* NULL if it is not kept */
    bool needs_event;
    struct blockers earlier_blockers;
};

/* `facts` brings what `enqueue` does not say: the call, its stack, and the blockers and `after` of its wait
 * list. waits_for_all is for a marker or barrier with no list. */
void history_begin(struct open_command *recording, const struct enqueue *enqueue,
                   const struct command_facts *facts, bool waits_for_all);

/* Clears is_twin, before the original goes to the driver. It may clear needs_event too. */
void history_note_original(struct open_command *recording, const struct enqueue *enqueue);

enum outcome { OUTCOME_REFUSED, OUTCOME_ENQUEUED, OUTCOME_FINISHED };

/* event is ours to release, unless program_event is its shadow. */
void history_end(struct open_command *recording, enum outcome outcome, cl_event event,
                 struct event *program_event);

/* The blockers of any new command on this queue. */
struct blockers history_queue_blockers(const struct queue *queue);

/* Everything enqueued on a queue up to some moment. */
struct flushed {
    struct queue_history *history;
    uint64_t through;
    struct blockers blockers;
};

/* Call before forwarding a clFinish or clFlush. */
struct flushed history_flush(const struct queue *queue);
void history_note_finished(struct flushed flushed);
void history_note_event_finished(struct event *event);

/* Call before forwarding the program's last release of an event. If history still needs the event it
 * takes a reference now, when the program can no longer see the count. */
void history_adopt_event(struct event *event);

/* For a new user event, and for when the program sets it. */
void history_note_unset(struct event *event);
void history_note_set(struct event *event, bool failed);

/* Set once work was enqueued on a queue that history does not follow. No verdict is proven after that. */
extern atomic_bool history_has_blind_spot;

#endif
