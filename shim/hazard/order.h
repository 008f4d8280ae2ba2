/* The order that the program has given its commands, and which of them it knows to have finished. Only the
 * program's own waits count. What one thread knows, all are taken to know, since they may tell each other.
 *
 * Where the order cannot be seen, more of it is assumed than there may be: that can hide a race, but cannot
 * invent one. */
#ifndef HAZARD_ORDER_H
#define HAZARD_ORDER_H

#include "hazard/vector_clock.h"
#include "model/enqueue.h"

/* It guards all in this folder that does not say otherwise. Its holder must not unpin an object, which may
 * take it again. */
extern struct lock order_lock;

enum { ORDER_MOST_LANES = 256 };

/* A run of commands of one queue, each of which follows the last. An in-order queue needs only one. */
struct lane {
    /* For plain_launch.c and plain_finish.c, which do without order_lock. It is also held to change the next
     * four. */
    _Alignas(64) struct lock lock;
    uint64_t queue;                  /* its number */
    _Atomic uint64_t newest, serial; /* the tick and the serial of its last command */
    struct vector_clock *before;     /* what that command follows */

    /* These two change only through order_raise. */
    _Atomic uint64_t known;   /* the program knows that this tick has finished */
    _Atomic uint64_t settled; /* the same, or it may know by means that cannot be seen */

    uint64_t unclear; /* the last tick whose waits are unknown, until it is known to have finished */
    _Atomic uint64_t first_held; /* the first tick that waits for a user event, or 0; see held.h */
    bool released;               /* its queue */
};

struct order {
    _Atomic uint64_t serial; /* goes up with commands and waits */
    unsigned lane_count;
    atomic_uint unclear_lanes;   /* nothing is judged while there are any */
    atomic_bool any_svm_atomics; /* kernels and the host can then tell each other anything, at any time */
    bool was_unclear;
    bool shared_lanes; /* they ran out, so commands that are not in order were put in one */
    atomic_bool lost;  /* nothing can be judged any more */
    struct lane lanes[ORDER_MOST_LANES];
};

extern struct order order;

/* What is kept with a queue. */
struct queue_order {
    struct attachment attachment;
    atomic_uint lane;             /* in order: the one that it last had */
    struct vector_clock *barrier; /* out of order: what every new command follows */
};

/* GCC 12 makes a plain load of an atomic that is used as an index. */
static inline struct lane *order_last_lane(const struct queue_order *queue)
{
    return order.lanes + atomic_load_explicit(&queue->lane, memory_order_relaxed);
}

/* What a report needs of a command. It points to nothing that can be freed. */
struct ordered_command {
    struct stamp stamp;
    uint64_t serial; /* tells which of two commands was enqueued first */
    uint64_t queue, launch;
    const char *call;
    const struct stack *stack;
    const struct signature *signature; /* of a launch */
    unsigned thread;
    bool gives_event;
};

/* What is kept with a user event, or with one whose command follows others than those of its lane. */
struct event_order {
    struct attachment attachment;
    unsigned users;
    struct vector_clock *before;
    bool unset, failed;
};

/* The stamp of a new last command. The caller holds the lane's lock. */
static inline struct stamp order_advance(struct lane *lane, uint64_t serial)
{
    struct stamp stamp = {lane->newest + 1, lane - order.lanes};
    atomic_store_explicit(&lane->newest, stamp.tick, memory_order_relaxed);
    atomic_store_explicit(&lane->serial, serial, memory_order_relaxed);
    return stamp;
}

/* It needs no lock, and never lowers the tick. */
static inline void order_raise(_Atomic uint64_t *tick, uint64_t least)
{
    uint64_t present = *tick;
    while (present < least && !atomic_compare_exchange_weak(tick, &present, least))
        continue;
}

static inline struct ordered_command order_describe(const struct enqueue *enqueue, struct stamp stamp,
                                                    uint64_t serial)
{
    const struct launch *launch = enqueue->launch;
    return (struct ordered_command){.stamp = stamp,
                                    .serial = serial,
                                    .queue = enqueue->queue->object.number,
                                    .launch = launch ? launch->number : 0,
                                    .call = enqueue->call,
                                    .stack = enqueue->stack,
                                    .signature = launch ? launch->kernel->signature : NULL,
                                    .thread = thread_number(),
                                    .gives_event = enqueue->gives_event};
}

/* Gives the command its place, and makes it the last of its lane. False if that cannot be done. */
bool order_add(const struct enqueue *enqueue, struct ordered_command *command);
/* For a command that may wait for anything, or tell the host anything. */
void order_note_unclear(struct stamp stamp);
/* Takes over the use of `before`, unless it returns false. It needs no lock. */
bool order_note_event(struct object *event, struct stamp stamp, struct vector_clock *before);
void order_note_queue_released(const struct object *queue);

uint64_t order_next_serial(void);
uint64_t order_last_serial(uint64_t queue);

/* NULL for any other event. */
struct event_order *order_of_user_event(struct object *event);
void order_drop_event(struct event_order *event);

static inline bool order_is_settled(struct stamp stamp)
{
    return stamp.tick <= order.lanes[stamp.lane].settled;
}

/* The commands that a wait is for: the last tick of each lane. */
struct awaited {
    uint64_t ticks[ORDER_MOST_LANES];
};

static inline bool awaited_has(const struct awaited *awaited, struct stamp stamp)
{
    return stamp.tick <= awaited->ticks[stamp.lane];
}

/* These fill `awaited`, which is good until the lock is dropped. The first is for a queue or an event, and is
 * false if that is not followed. */
bool order_await_object(struct awaited *awaited, struct object *object, bool only_started);
void order_await_command(struct awaited *awaited, struct stamp stamp);
void order_await_all(struct awaited *awaited);

/* The program knows that these have finished; or, with order_settle, it may. */
void order_learn(const struct awaited *awaited);
void order_settle(const struct awaited *awaited);

#endif
