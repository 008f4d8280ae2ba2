#include "instrument/shadow_check.h"

struct scratch *shadow_check_scratch(struct shadow_binding *binding, enum scratch_purpose purpose,
                                     uint64_t bytes, unsigned most_launches)
{
    struct queue *queue = binding->launch->queue;
    struct scratch *scratch = binding->checked->scratch[purpose] = scratch_take(queue, purpose, bytes);
    if (!scratch)
        return NULL;
    if (scratch->launches == 0 || scratch->launches >= most_launches) {
        cl_event cleared;
        scratch->launches = 0;
        /* This is also where a driver that allocates on first use finds that it has no room. */
        if (queue->object.context->driver->clEnqueueFillBuffer(queue->object.handle, scratch->buffer,
                                                               &(cl_ulong2){{0}}, sizeof(cl_ulong2), 0,
                                                               scratch->bytes, 0, NULL, &cleared))
            return NULL;
        strbuf_append(binding->waits, (const char *)&cleared, sizeof(cl_event));
    }
    scratch->launches++;
    return scratch;
}
