/* Reads memory objects as a launch will find them. The reads go on the launch's queue with its wait list,
 * so they wait for exactly what it waits for. Where that could deadlock, they go on a private queue and
 * wait for nothing. Either way there is a deadline. */
#ifndef CAPTURE_FETCH_H
#define CAPTURE_FETCH_H

#include "common/phrase.h"
#include "model/launch.h"

struct fetcher {
    const struct launch *launch;
    const struct driver *driver;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    const char *early; /* if the reads do not wait for the commands in front of the launch, the reason */
    char *block;
    cl_mem staging;
    bool stuck; /* a read is still pending */
    struct phrase failure;
};

void fetch_open(struct fetcher *fetcher, const struct launch *launch, cl_uint wait_count,
                const cl_event *wait_list);
void fetch_close(struct fetcher *fetcher);

/* Takes the bytes at an offset in the object. An image comes one row, or part of a row, at a time, and
 * counts as packed. Returns NULL, or a reason to stop. */
typedef const char *(*fetch_sink)(void *closure, uint64_t offset, const char *bytes, size_t size);

/* Returns NULL, or why it could not be read; that lasts until the next call. */
const char *fetch_contents(struct fetcher *fetcher, const struct memory *memory, fetch_sink sink,
                           void *closure);

#endif
