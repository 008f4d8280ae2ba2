#include "instrument/shadow_check.h"

bool shadow_check_clear(struct shadow_binding *binding, struct scratch *scratch)
{
    const struct object *queue = &binding->launch->queue->object;
    cl_event cleared;
    scratch->launches = scratch->position = 0;
    /* This is also where a driver that allocates on first use finds that it has no room. */
    if (queue->context->driver->clEnqueueFillBuffer(queue->handle, scratch->buffer, &(cl_ulong2){{0}},
                                                    sizeof(cl_ulong2), 0, scratch->bytes, 0, NULL, &cleared))
        return false;
    strbuf_append(binding->waits, (const char *)&cleared, sizeof(cl_event));
    scratch->launches = 1;
    return true;
}

struct scratch *shadow_check_scratch(struct shadow_binding *binding, enum scratch_purpose purpose,
                                     uint64_t bytes, unsigned most_launches)
{
    struct scratch *scratch = binding->checked->scratch[purpose] =
        scratch_take(binding->launch->queue, purpose, bytes);
    if (!scratch)
        return NULL;
    if (scratch->launches == 0 || scratch->launches >= most_launches)
        return shadow_check_clear(binding, scratch) ? scratch : NULL;
    scratch->launches++;
    return scratch;
}
