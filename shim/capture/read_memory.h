/* Reads memory objects as a launch will find them. The reads go on the launch's queue with its wait list,
 * so they wait for exactly what it waits for. Where that could deadlock, they go on a private queue and
 * wait for nothing. Either way there is a deadline. */
#ifndef CAPTURE_READ_MEMORY_H
#define CAPTURE_READ_MEMORY_H

#include "common/phrase.h"
#include "model/launch.h"

struct memory_reader {
    const struct launch *launch;
    const struct driver *driver;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    const char *early; /* if the reads do not wait for the commands in front of the launch, the reason */
    char *block;       /* receives each read */
    cl_mem staging;    /* a readable copy, for objects that the host may not read */
    bool stuck;        /* a read missed the deadline and is still pending */
    struct phrase failure;
};

void read_memory_begin(struct memory_reader *reader, const struct launch *launch, cl_uint wait_count,
                       const cl_event *wait_list);
void read_memory_end(struct memory_reader *reader);

/* Takes the bytes at an offset in the object. An image comes one row, or part of a row, at a time, and
 * counts as packed. Returns NULL, or a reason to stop. */
typedef const char *(*read_memory_sink)(void *closure, uint64_t offset, const char *bytes, size_t size);

/* Returns NULL, or why it could not be read; that lasts until the next call. */
const char *read_memory(struct memory_reader *reader, const struct memory *memory, read_memory_sink sink,
                        void *closure);

#endif
