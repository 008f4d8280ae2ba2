/* A seeded sequence of OpenCL calls, many of them wrong, that prints every result. Its output depends
 * on the seed and the driver alone, so a run under clblame must print the same as a bare one. */
#ifndef SEQUENCE_H
#define SEQUENCE_H

#include "../job.h"

/* Drawing has side effects and C leaves the order of arguments open, so a seed means the same sequence
 * only within one build. That is all that the comparison needs. */
#define ONE_OF(type, ...) ((type[]){__VA_ARGS__}[draw(sizeof((type[]){__VA_ARGS__}) / sizeof(type))])
/* The right value most of the time, and otherwise one of the others. */
#define MOSTLY(type, right, ...) (rarely() ? ONE_OF(type, __VA_ARGS__) : (type)(right))

#define FUNCTION(name) JOB_FUNCTION(&sequence.job, name)
/* Makes a call that returns a code, and prints the code. */
#define TRY(name, ...) report(#name, FUNCTION(name)(__VA_ARGS__))
/* Makes a call that returns an object, prints its code, and keeps the object. */
#define CREATE(kind, name, ...) keep(kind, #name, FUNCTION(name)(__VA_ARGS__, code_output()))

enum kind { CONTEXT, QUEUE, BUFFER, IMAGE, SAMPLER, PROGRAM, KERNEL, EVENT, KINDS };

/* No buffer is smaller than a job's, so no launch can overrun one. */
enum { LARGEST_BUFFER = 4 * JOB_BYTES };

#define HUGE_SIZE ((size_t)-1 / 2 + 1)

struct action {
    /* The action is left out if the loader lacks this function. */
    const char *needs;
    void (*run)(void);
    unsigned weight;
};

extern struct sequence {
    struct job job;
    /* The driver checks every handle and has no threads, as the mock does. That allows stale handles,
     * and makes reference counts and errno repeatable. */
    bool forgiving;
    /* What buffers and images are filled from. It never changes, so a transfer may take its time. */
    unsigned char pattern[LARGEST_BUFFER];
} sequence;

extern const struct action object_actions[], command_actions[], query_actions[];

/* rng.c */
void seed_rng(unsigned long seed);
unsigned draw(size_t choices);
bool rarely(void);
/* A copy of the bytes that ends where memory ends, so that reading too far is a crash. */
void *fenced(const void *bytes, size_t size);
cl_int report(const char *call, cl_int code);
void report_bytes(const void *bytes, size_t size);

/* pool.c */
cl_int *code_output(void);
void *keep(enum kind kind, const char *call, void *handle);
void keep_event(cl_event event);
/* An object that the sequence holds, or NULL if there is none. */
void *pick_live(enum kind kind);
/* Mostly a live object; otherwise NULL or, for a forgiving driver, a stale handle or one of another kind. */
void *pick(enum kind kind);
/* Like pick, after finishing the previous queue, so that no two commands race. */
cl_command_queue pick_queue(void);
void finish_work(void);
/* A number for a handle that is the same in every run, or -1. */
int number_of(const void *handle);
void retain_one(void);
void release_one(void);

#endif
