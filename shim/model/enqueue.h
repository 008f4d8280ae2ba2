/* One command as the program asks for it. It is described once, and lasts until the enqueue returns. */
#ifndef MODEL_ENQUEUE_H
#define MODEL_ENQUEUE_H

#include "model/launch.h"

enum command_kind {
    COMMAND_TRANSFER, /* anything that runs none of the program's code on the device */
    COMMAND_LAUNCH,
    COMMAND_OPAQUE, /* may run kernels that clblame cannot see, such as a command buffer */
    COMMAND_MARKER, /* these two only order other commands, and are not kept */
    COMMAND_BARRIER,
};

struct host_range {
    const void *start;
    size_t size;
};

/* Bytes of an object, from its own start. `memory` is NULL if there are none, or the object is unknown. */
struct memory_range {
    struct memory *memory;
    uint64_t start, end;
};

struct enqueue {
    enum command_kind kind;
    unsigned flags;      /* of the function, from functions.def */
    struct queue *queue; /* NULL if unknown */
    cl_uint wait_count;
    const cl_event *wait_list; /* as given: the driver has not vouched for it */
    bool blocking;
    bool uses_released; /* one of its handles has been released */

    /* A transfer or a map. The host range is empty if it has gaps. */
    struct memory_range read, written;
    struct host_range host;

    /* A launch of a known kernel, whose arguments say what it may read and write. */
    const struct launch *launch;
};

#endif
