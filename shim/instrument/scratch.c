#include "instrument/scratch.h"

#include "common/heap.h"
#include "instrument/shadow_memory.h"

static struct lock lock;
static struct scratch *idle;

static void destroy(struct scratch *scratch)
{
    shadow_memory_release(scratch->queue->object.context, scratch->buffer, scratch->bytes);
    object_unpin(&scratch->queue->object);
    heap_free(scratch);
}

static struct scratch *create(struct queue *queue, enum scratch_purpose purpose, uint64_t bytes)
{
    struct scratch *scratch = heap_alloc(sizeof *scratch);
    cl_mem buffer = scratch ? shadow_memory_create(queue->object.context, queue->device, bytes) : NULL;
    if (!buffer) {
        heap_free(scratch);
        return NULL;
    }
    object_pin(&queue->object);
    *scratch = (struct scratch){buffer, bytes, .purpose = purpose, .queue = queue};
    return scratch;
}

struct scratch *scratch_take(struct queue *queue, enum scratch_purpose purpose, uint64_t bytes)
{
    lock_take(&lock);
    struct scratch **link = &idle;
    while (*link && ((*link)->queue != queue || (*link)->purpose != purpose))
        link = &(*link)->next;
    struct scratch *found = *link;
    if (found)
        *link = found->next;
    lock_drop(&lock);
    if (found && found->bytes >= bytes)
        return found;
    if (found)
        destroy(found);
    found = create(queue, purpose, bytes);
    if (found)
        return found;
    scratch_sweep(true);
    return create(queue, purpose, bytes);
}

void scratch_give_back(struct scratch *scratch)
{
    if (!scratch)
        return;
    lock_take(&lock);
    scratch->next = idle;
    idle = scratch;
    lock_drop(&lock);
}

void scratch_sweep(bool all)
{
    struct scratch *spent = NULL;
    lock_take(&lock);
    for (struct scratch **link = &idle, *scratch; (scratch = *link);) {
        if (all || scratch->queue->object.references == 0) {
            *link = scratch->next;
            scratch->next = spent;
            spent = scratch;
        } else {
            link = &scratch->next;
        }
    }
    lock_drop(&lock);
    for (struct scratch *next; spent; spent = next) {
        next = spent->next;
        destroy(spent);
    }
}
