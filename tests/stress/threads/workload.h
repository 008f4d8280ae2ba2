/* A correct OpenCL program whose threads do a seeded mix of everything at once:
 *
 *     threads SEED THREADS LAUNCHES_PER_THREAD [FEATURE...] [far=N]
 *
 * With far=N, the Nth launch writes far outside its buffer, from a line of its own. With
 * SIMGPU_KILL_AT_LAUNCH=N, no other launch overlaps the Nth, so that everyone agrees on which that is. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "probe.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum feature {
    FEATURE_QUEUES = 1 << 0,        /* queues are replaced while their commands are in flight */
    FEATURE_HANDOVER = 1 << 1,      /* threads pass each other events and buffers */
    FEATURE_CALLBACKS = 1 << 2,     /* event callbacks launch and release */
    FEATURE_BLOCKERS = 1 << 3,      /* user events hold launches back, or cancel them */
    FEATURE_CONTEXTS = 1 << 4,      /* two lasting contexts, and others that come and go */
    FEATURE_SHARED_QUEUE = 1 << 5,  /* threads also launch on one common queue */
    FEATURE_OUT_OF_ORDER = 1 << 6,  /* some queues are out of order */
    FEATURE_FORKS = 1 << 7,         /* children that leave at once */
    FEATURE_CALLING_FORKS = 1 << 8, /* children that go on launching, which only the null driver survives */
};

/* A context and what its threads share. */
struct shared_state {
    cl_context context;
    cl_program program;
    cl_command_queue common_queue, callback_queue;
    cl_mem tally; /* each launch on it adds one */
    atomic_long expected_tally;
    pthread_mutex_t lock; /* guards the two objects on offer */
    cl_event offered_event;
    cl_mem offered_buffer;
};

struct worker {
    pthread_t thread;
    uint64_t rng;
    long launches;
    struct shared_state *shared;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_event blocker;  /* a user event that this thread has yet to set; until then it must not block */
    cl_event leftover; /* ends the work of the queue that it last released */
};

struct order {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    cl_event after; /* or NULL */
    cl_event *done; /* or NULL */
    bool cancelled; /* it will never run */
};

extern struct workload {
    unsigned features;
    long far_launch, killed_launch; /* 0 for none */
    atomic_bool dead;               /* a call has reported the dead device */
    atomic_bool spared;             /* the fault fell on a cancelled launch */
    atomic_long callbacks_due;
} workload;

/* Ends the program, unless the call succeeded or failed in a way that the injected fault explains. */
#define EXPECT(call) workload_expect(call, #call)
void workload_expect(cl_int code, const char *call);

/* False if the device is dead and gives no more contexts. */
bool shared_state_open(struct shared_state *shared);
/* Waits for the shared queues, and returns the tally. */
long shared_state_close(struct shared_state *shared);
cl_command_queue shared_state_queue(const struct shared_state *shared, bool in_order);
cl_kernel shared_state_kernel(const struct shared_state *shared);
cl_mem shared_state_buffer(const struct shared_state *shared);

void launch(struct shared_state *shared, struct order order);
long launch_count(void);

/* The body of a worker's thread. */
void *actions_run(void *worker);
void forks_spawn(struct worker *worker, bool calling);

#endif
