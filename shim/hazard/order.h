/* The order that the program has given its commands, and which of them it knows to have finished. Only the
 * program's own waits count. What one thread knows, all are taken to know, since they may tell each other.
 *
 * Where the order cannot be seen, more of it is assumed than there may be: that can hide a race, but cannot
 * invent one. */
#ifndef HAZARD_ORDER_H
#define HAZARD_ORDER_H

#include "hazard/vector_clock.h"
#include "model/enqueue.h"

/* It guards everything in this folder. Its holder must not unpin an object, which may take it again. */
extern struct lock order_lock;

enum { ORDER_MOST_LANES = 256 };

/* A run of commands of one queue, each of which follows the last. An in-order queue needs only one. */
struct lane {
    uint64_t queue;              /* its number */
    uint64_t newest, serial;     /* the tick and the serial of its last command */
    struct vector_clock *before; /* what that command follows */
    uint64_t known;              /* the program knows that this tick has finished */
    uint64_t settled;            /* the same, or it may know by means that cannot be seen */
    uint64_t unclear;    /* the last tick whose waits are unknown, until it is known to have finished */
    uint64_t first_held; /* the first tick that waits for a user event, or 0; see held.h */
    bool released;       /* its queue */
};

struct order {
    uint64_t serial; /* of the newest command */
    unsigned lane_count;
    unsigned unclear_lanes; /* nothing is judged while there are any */
    bool was_unclear;
    bool shared_lanes; /* they ran out, so commands that are not in order were put in one */
    atomic_bool lost;  /* nothing can be judged any more */
    struct lane lanes[ORDER_MOST_LANES];
};

extern struct order order;

/* What a report needs of a command. It points to nothing that can be freed. */
struct ordered_command {
    struct stamp stamp;
    uint64_t serial; /* counts the commands of all queues */
    uint64_t queue, launch;
    const char *call;
    const struct stack *stack;
    const struct signature *signature; /* of a launch */
    unsigned thread;
    bool gives_event;
};

/* What is kept with an event. */
struct event_order {
    struct attachment attachment;
    unsigned users;
    struct stamp stamp; /* of a command's event */
    struct vector_clock *before;
    bool is_user, unset, failed;
};

/* Gives the command its place, and makes it the last of its lane. False if that cannot be done. */
bool order_add(const struct enqueue *enqueue, struct ordered_command *command);
/* For a command that may wait for anything, or tell the host anything. */
void order_note_unclear(struct stamp stamp);
void order_note_event(struct object *event, struct stamp stamp);
void order_note_queue_released(const struct object *queue);

uint64_t order_last_serial(uint64_t queue);

/* NULL for an event that is not followed. */
struct event_order *order_of_event(struct object *event);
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
