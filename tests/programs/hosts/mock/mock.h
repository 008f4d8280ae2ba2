/* A small library that stands in for both loader and driver. It starts no thread, writes no file and
 * builds for any processor; it checks every handle, so stale ones get an error and not a crash.
 *
 * Commands run as they are enqueued. Every program has two kernels, twice and deadly, which take
 * (global int *data, int count). Once a command has killed the device, enqueues still succeed and
 * waits fail, as on NVIDIA. Each refusal sets errno to EDOM, and nothing else changes errno.
 * A new object gets the lowest free handle of its kind, unless MOCK_FRESH_HANDLES is set. */
#ifndef MOCK_H
#define MOCK_H

#include <CL/cl.h>
#include <stdbool.h>

enum kind { PLATFORM, DEVICE, CONTEXT, QUEUE, MEMORY, PROGRAM, KERNEL, EVENT, RECORDING, KINDS };

enum { MOCK_LARGEST_BUFFER = 1 << 26, MOCK_LARGEST_GROUP = 256, MOCK_LOST = -9999 };

struct object {
    _Atomic cl_uint references;
    cl_context context;
    /* A buffer. */
    char *bytes;
    size_t size;
    cl_mem_flags flags;
    /* A kernel, or the copy of one that a command buffer keeps. */
    struct invocation {
        bool deadly;
        bool is_set[2];
        cl_mem buffer;
        cl_int *pointer;
        cl_int count;
    } invocation;
    cl_program program;
    /* A command buffer. */
    cl_command_queue queue;
    /* An event. */
    bool lost;
};

/* The only platform or device. */
void *mock_root(enum kind kind);
/* A new object, or NULL if the context is not live. Sets *code, if code is given. */
void *mock_create(enum kind kind, cl_context context, cl_int *code);
/* The live object of that kind behind a handle, or NULL. */
struct object *mock_find(enum kind kind, const void *handle);
cl_int mock_release(enum kind kind, const void *handle);

cl_int mock_refuse(cl_int code);
/* The error for a handle that is no live object of that kind. */
cl_int mock_refuse_handle(enum kind kind);
/* Refuses a call that would have returned an object. */
void *mock_refuse_creation(cl_int refusal, cl_int *code);

/* Checks what all enqueues share, and makes the event. A deadly command kills the device. */
cl_int mock_enqueue(cl_command_queue queue, bool deadly, cl_uint waits, const cl_event *wait_list,
                    cl_event *event);
bool mock_alive(void);
void mock_execute(const struct invocation *invocation);

#endif
