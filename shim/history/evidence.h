/* A copy of what history knows, for blame/ to judge. Nothing here calls the driver. */
#ifndef HISTORY_EVIDENCE_H
#define HISTORY_EVIDENCE_H

#include "history/queue_history.h"

enum mark_state {
    MARK_NONE,
    MARK_LANDED,  /* its own, or that of a command behind it */
    MARK_MISSING, /* so nothing behind it on its queue has started */
};

/* A command that is not known to have finished. */
struct pending {
    struct command_facts command;
    struct device *device;
    uint64_t context;
    enum progress progress;
    cl_int status;
    enum block_state blockers;
    enum mark_state mark;
    bool wait_failed, beside_user_event; /* see struct command */
    bool in_order, flushed;
    bool is_sparse;   /* see struct command; its progress is then unknown, unless it shows the device dead */
    bool is_starting; /* it waits for nothing but the driver, which may be compiling it */
    uint64_t skipped; /* if not 0, this stands for so many commands that history had no room for */
    uint64_t ran;     /* nanoseconds for which it was seen running */
};

struct evidence {
    bool incomplete; /* there was work that history does not follow */
    /* Marks and markers are commands too, and may be unfinished with no listed command in front of them. This
     * is the number of a queue where that is so, or 0, or UINT64_MAX if there are several. */
    uint64_t queue_with_unlisted;
    size_t count;
    struct pending commands[]; /* oldest first */
};

/* Of one platform, or with NULL of all. Free it with heap_free. NULL when out of memory. */
struct evidence *evidence_collect(cl_platform_id platform);
/* Notes how far each queue's marks have got, for a copy of the process, which may not have the memory that
 * they land in; without `save`, forgets that again. It takes no lock, so a signal handler may call it. */
void evidence_save_marks(bool save);

/* A launch's arguments, to be freed with heap_free. NULL if history no longer has them. */
struct argument_note *evidence_notes(const struct pending *pending);
/* Stops following a command that has been reported. */
void evidence_forget(const struct pending *pending);

/* The command that is running on a queue, if any is. */
bool evidence_of_head(struct queue_history *history, struct pending *pending);

/* Of a head that is sparse: itself and the launches behind it, up to the one with evidence. Gives how many.
 */
unsigned evidence_of_sparse_run(struct queue_history *history, struct pending *run, unsigned room);

/* The times of two looks at the queues, one after the other. */
struct looks {
    uint64_t before, now;
};

/* Notes that the queue's head is running now, or starting. Returns for how long it had been doing so without
 * a break at each of the two looks. */
struct looks evidence_time_head(struct queue_history *history, const struct pending *head,
                                struct looks looks);

/* Whether that command may still be in flight. */
bool evidence_unfinished(struct position position);
/* Whether a platform has commands whose fault only a wait would find, and none that shows a failure yet. */
bool evidence_needs_wait(cl_platform_id platform);
/* Whether anything is in flight. It takes no lock, so a signal handler may ask. */
bool evidence_any_in_flight(void);

/* The newest commands of the process, finished or not, newest first. Returns how many. */
unsigned evidence_recent(struct recent recent[HISTORY_RECENT]);

/* How many commands the process had enqueued up to that one. Once threads compete, later commands that have
 * finished may count too. */
uint64_t evidence_count_through(uint64_t sequence);

/* Stops following a platform's queues once their device has died, or starts again if it recovers. */
void evidence_set_dead(cl_platform_id platform, bool dead);

#endif
