/* Shadows of contexts and their queues. */
#ifndef MODEL_CONTEXT_H
#define MODEL_CONTEXT_H

#include "model/object.h"

struct queue {
    struct object object; /* its attachment is the queue's history */
    struct device *device;
    cl_device_id device_handle;
    unsigned device_index; /* in the context, or its device_count if the device is not listed there */
    atomic_bool in_order;
};

extern atomic_bool context_any_created;

/* The _new functions of the model read what they need from the driver, and return NULL when they cannot.
 * The caller publishes the shadow. */
struct context *context_new(const struct driver *driver, cl_context handle);
struct queue *queue_new(struct context *context, cl_command_queue handle, cl_device_id device);

/* Whether two of its commands can run at once. */
static inline bool context_is_concurrent(const struct context *context)
{
    return context->queue_count > 1 || context->had_out_of_order;
}

/* Call after the program's last release. Returns how many contexts now linger, 0 if this one does not. */
unsigned context_note_released(struct context *context);

#endif
