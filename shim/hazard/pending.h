/* The non-blocking transfers whose host memory the driver may still be using. Each is looked at when it is
 * enqueued, and again before the program can know that it has ended. One that has gone wrong leaves the list,
 * and is added to the caller's list of `faulty` ones, to be reported once the lock is dropped. */
#ifndef HAZARD_PENDING_H
#define HAZARD_PENDING_H

#include "hazard/lent_memory.h"
#include "hazard/order.h"

struct pending_transfer {
    struct pending_transfer *next;
    struct ordered_command command;
    struct region host;
    struct lender lender; /* if it is no transfer, but a command on lent memory */
    bool is_read;         /* into the host's memory */
    bool held;            /* behind a user event, for as long as it has been looked at */
    bool awaited;         /* a thread is waiting for it, or has tried to */
    struct host_sample sample;
    struct host_lifetime lifetime;

    /* What went wrong. HOST_INTACT is for a read that nothing waited for. */
    enum host_fate fate;
    struct byte_range changed;
};

/* It can be read with no lock. */
extern atomic_uint pending_count;

void pending_add(const struct ordered_command *command, const struct region *host, bool is_read, bool held);
void pending_add_lent(const struct ordered_command *command, const struct lent_memory *lent, bool held,
                      struct pending_transfer **faulty);
/* For a command that the driver has refused. */
void pending_withdraw(struct stamp stamp);

/* A command is about to be given this host memory to write, so its contents will say nothing more. */
void pending_note_writer(struct byte_range range, struct pending_transfer **faulty);
/* These addresses may soon stand for other memory, in the order of a queue. */
void pending_note_unmap(struct byte_range range, struct pending_transfer **faulty);
/* Drivers may wait inside that call, and programs rely on it. */
void pending_note_queue_released(uint64_t queue, struct pending_transfer **faulty);

/* Before a wait for these, and before the driver hears of a user event that has let transfers go: it may
 * crash on them before it returns. */
void pending_before_wait(const struct awaited *awaited, struct pending_transfer **faulty);
void pending_before_user_event(struct pending_transfer **faulty);
/* The last look at those that are now settled. After a failure, others explain what the driver crashed on. */
void pending_end_settled(bool failed, struct pending_transfer **faulty);

/* In a crash, those whose memory has gone; at exit, the reads that nothing has waited for. */
void pending_find_unmapped(struct pending_transfer **faulty);
void pending_find_unawaited(struct pending_transfer **faulty);

#endif
