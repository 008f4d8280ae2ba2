/* The commands in flight on one queue. A command is "open" while its enqueue has not returned, "spent" once
 * it has finished and still holds its event, and then "spare", for reuse.
 *
 * A thread that asks the driver about events holds no lock, and counts as a reader meanwhile. Finished
 * commands are unlinked at once, but keep their events and their `next` until no reader is left. */
#ifndef HISTORY_QUEUE_HISTORY_H
#define HISTORY_QUEUE_HISTORY_H

#include "history/command.h"
#include "history/marks.h"

enum { HISTORY_MOST_COMMANDS = 16000, HISTORY_RECENT = 8 };

/* The shadow of one of the program's events. */
struct event {
    struct object object;
    struct position position;
    struct queue_history *history; /* of its command, or NULL */
    struct command *command;       /* while history borrows the handle; history->lock guards it */
    struct user_event user;
    uint64_t tick; /* its command's place for the observer of order, which spares most events an attachment */
    unsigned lane;
};

struct command {
    struct command_facts facts;
    struct command *next, *previous, *link; /* link is for the open, spent and spare lists */
    cl_event event;                         /* NULL while being enqueued, and for a blocking command */
    struct event *program_event;            /* pinned; set if the event is the program's, not ours */
    bool open, finished, marked;
    bool is_sparse;         /* it has no event of its own, so any is a marker's; see sparse.h */
    bool wait_failed;       /* one of ours */
    bool beside_user_event; /* which may hold up a marker on another queue, unseen */
    uint16_t mark;
    enum progress progress;
    cl_int status;
    struct skipped { /* commands just before this one that there was no room for */
        uint64_t count, until;
    } skipped;
    unsigned note_room;
    struct argument_note notes[];
};

struct recent {
    uint64_t sequence, launch, queue;
    const char *call, *kernel;
    const struct stack *stack;
    bool is_twin;
};

/* They are reused but never freed, so any thread may walk the list of them. */
struct queue_history {
    struct attachment attachment;
    struct queue_history *next;
    struct lock lock;
    struct condition changed; /* an enqueue has returned, or the last reader has left */
    atomic_bool in_use, dead;
    bool closing, in_order;

    /* Copies, since commands may outlive their queue. */
    const struct driver *driver;
    struct device *device;
    uint64_t context_number, queue_number;
    struct context_queues *siblings;

    struct command *first, *last, *open, *spent, *spare;
    atomic_uint count;
    unsigned spare_count, readers;
    uint64_t enqueued, newest, barrier, done, flushed; /* a count, then sequence numbers */
    struct skipped skipped;
    struct blockers blockers, any_blockers; /* in front of every new command, and in front of any command */
    struct position after;
    struct recent recent[HISTORY_RECENT];

    /* For sparse.c. */
    cl_command_queue handle; /* NULL once it is released */
    unsigned skipped_events;
    bool adds_marker;

    struct marks *_Atomic marks; /* a crash report reads it with no lock */
    atomic_bool marking;
    atomic_int saved_mark;   /* the last to land, plus 1, for a copy of the process that cannot read it */
    atomic_bool unconfirmed; /* the program has waited for commands that must still be asked about */

    /* Kept by the monitor: the oldest command at its last visit, and when it first and last saw one running.
     */
    uint64_t oldest_seen;
    struct running {
        uint64_t sequence, since, until;
        bool is_starting; /* the times are those of its wait to start; see struct pending */
    } running;
};

/* What the queues of one context know of each other. */
struct context_queues {
    struct attachment attachment;
    atomic_uint users, busy;
};

extern struct queue_history *_Atomic queue_history_list;

#define EACH_QUEUE_HISTORY(history)                          \
    for (struct queue_history *history = queue_history_list; \
         history; /* NOLINT(bugprone-macro-parentheses) */   \
         (history) = (history)->next)

/* The histories in which this thread has set `unconfirmed`: none, one, or perhaps any. */
extern THREAD_LOCAL struct unconfirmed_queues {
    struct queue_history *one;
    bool has_more;
} queue_history_unconfirmed;

static inline void queue_history_note_unconfirmed(struct queue_history *history)
{
    atomic_store_explicit(&history->unconfirmed, true, memory_order_release);
    queue_history_unconfirmed.has_more |=
        queue_history_unconfirmed.one && queue_history_unconfirmed.one != history;
    queue_history_unconfirmed.one = history;
}

void queue_history_open(struct queue *queue);

/* The caller of these holds the lock. queue_history_add returns NULL when a bound leaves no room. */
struct command *queue_history_add(struct queue_history *history, unsigned notes);
void queue_history_finish(struct queue_history *history, struct command *command);
/* For what a successful wait covers. Where that does not rule out a failure, commands with an event stay
 * until their own status has been seen. */
void queue_history_finish_through(struct queue_history *history, uint64_t sequence);
/* Finishes the command and all that its completion proves finished. */
void queue_history_complete(struct queue_history *history, struct command *command);
static inline void queue_history_remove_reader(struct queue_history *history)
{
    if (--history->readers == 0)
        condition_signal(&history->changed);
}

/* Drops the lock, and lets go of the finished commands' events unless a reader remains. */
void queue_history_unlock_and_sweep(struct queue_history *history);

#endif
