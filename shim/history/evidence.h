/* A copy of what history knows, for blame/ to judge. Nothing here calls the driver. */
#ifndef HISTORY_EVIDENCE_H
#define HISTORY_EVIDENCE_H

#include "history/queue_history.h"

/* A busy queue, by its oldest unfinished command that runs code, or failing that its oldest of any kind. */
struct pending {
    struct command_facts command;
    struct command_facts first; /* the oldest unfinished command of any kind */
    struct argument_note *notes;
    struct device *device;
    uint64_t context, queue;
    enum progress progress;
    cl_int status;
    enum block_state blockers;
    bool in_order, flushed;
    bool marked;          /* a mark follows it, and has not landed */
    bool behind_transfer; /* an earlier transfer on its queue has not finished either */
    uint64_t oldest;      /* the sequence number of the queue's oldest unfinished command */
    uint64_t rivals;      /* unfinished launches on its queue that need not wait for it */
    uint64_t followers;   /* and those that must */
    uint64_t skipped;     /* unfinished commands that were not kept, and need not wait for it */
    uint64_t ran;         /* nanoseconds for which it was seen running */
};

enum { EVIDENCE_MOST_QUEUES = 32 };

struct evidence {
    unsigned count;
    bool incomplete;  /* there were more busy queues than fit, or work that history does not follow */
    uint64_t skipped; /* commands not kept on queues that have no entry here */
    struct pending queues[EVIDENCE_MOST_QUEUES];
};

struct evidence_filter {
    cl_platform_id platform; /* NULL for all */
    bool cpu_only;
    const char *kernel; /* if known, the name of the kernel to look for */
};

/* NULL when out of memory. */
struct evidence *evidence_collect(struct evidence_filter filter);
void evidence_free(struct evidence *evidence);

/* The command that is running on a queue if any is. With notes, the caller frees pending->notes. */
bool evidence_of_head(struct queue_history *history, struct pending *pending, bool with_notes);
/* The times of two looks at the queues, one after the other. */
struct looks {
    uint64_t before, now;
};

/* Notes that this command is running now, and returns for how long it has been without a break. */
uint64_t evidence_note_running(struct queue_history *history, uint64_t sequence, struct looks looks);

/* Whether that command may still be in flight. */
bool evidence_unfinished(struct position position);
/* Whether anything is in flight. It takes no lock, so a signal handler may ask. */
bool evidence_any_in_flight(void);

/* The newest commands of the process, finished or not, newest first. Returns how many. */
unsigned evidence_recent(struct recent recent[HISTORY_RECENT]);

/* Stops following a platform's queues once their device has died, or starts again if it recovers. */
void evidence_set_dead(cl_platform_id platform, bool dead);

#endif
