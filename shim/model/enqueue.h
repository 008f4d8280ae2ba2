/* One command as the program asks for it. It is described once, and lasts until the enqueue returns. */
#ifndef MODEL_ENQUEUE_H
#define MODEL_ENQUEUE_H

#include "model/footprint.h"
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

/* Exactly what a transfer, a map or an unmap does with memory. A region that is not known is empty. */
struct movement {
    enum { MOVEMENT_COPY, MOVEMENT_MAP, MOVEMENT_UNMAP } kind;
    struct place from, to; /* a map for writing has both; an unmap has only from.memory */
    const void *pointer;   /* that is unmapped, or mapped if it is SVM */
};

/* What observers note of a command. It starts zeroed. */
struct enqueue_note {
    bool is_harmless; /* a launch that is proven to make no bad access, and to end soon */
    /* For the observer of order, between its two hooks. */
    uint64_t serial, tick;
    unsigned lane;
    void *race, *before;
    struct footprint *footprint; /* what it would like to be told of a launch, or NULL */
};

struct enqueue {
    enum command_kind kind;
    unsigned flags;      /* of the function, from functions.def */
    struct queue *queue; /* NULL if unknown */
    cl_uint wait_count;
    const cl_event *wait_list; /* as given: the driver has not vouched for it */
    bool blocking;
    bool gives_event;
    bool waits_unknown; /* the list has an unknown event; if not, all of it can be read */
    bool hides_order;   /* it may wait for, or give news to, something outside OpenCL's events */
    bool uses_released; /* one of its handles has been released */

    /* A transfer or a map. The host range is empty if it has gaps. */
    struct memory_range read, written;
    struct host_range host;
    const struct upload *upload;     /* if it is one, into `written` */
    const struct movement *movement; /* also of an unmap, or a copy by address */

    /* A launch of a known kernel, whose arguments say what it may read and write. */
    const struct launch *launch;

    /* From before_enqueue on. */
    const char *call;
    const struct stack *stack; /* NULL for a marker or barrier with no event */
    struct enqueue_note *note;

    /* From after_enqueue on: what the call gave the program. */
    struct object *event;
    const void *mapped;
};

#endif
