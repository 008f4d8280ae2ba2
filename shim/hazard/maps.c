#include "hazard/maps.h"

#include "common/heap.h"

/* A program that never unmaps must not fill our memory. */
enum { MOST_MAPS = 256 };

/* The driver chooses the pitch of a mapped image, so its end is not known. */
static struct byte_range host_range_of(const struct enqueue *enqueue)
{
    const struct place *place = &enqueue->movement->from;
    uintptr_t start = (uintptr_t)enqueue->mapped;
    return (struct byte_range){start, place->memory->object.kind == KIND_IMAGE ? UINT64_MAX
                                                                               : start + place->region.width};
}

static struct mapped_part **find(struct storage *storage, const void *pointer)
{
    struct mapped_part **link = &storage->maps;
    for (unsigned count = 0; *link && (*link)->pointer != (uintptr_t)pointer; link = &(*link)->next)
        if (++count == MOST_MAPS)
            return NULL;
    return link;
}

struct byte_range maps_note(const struct enqueue *enqueue)
{
    struct memory *memory = enqueue->movement->from.memory, *owner;
    struct byte_range host = host_range_of(enqueue);
    struct storage *storage = storage_of(memory->root);
    struct mapped_part **link = storage ? find(storage, enqueue->mapped) : NULL;
    if (!link || (!*link && !(*link = heap_alloc(sizeof **link))))
        return host;
    struct mapped_part *map = *link;
    struct touch written = {0};
    if (!touch_of(enqueue, 1, &written, &owner) || owner != memory->root ||
        (map->count && memcmp(&written.region, &map->written.region, sizeof written.region) != 0))
        written.region.width = 0;
    if (map->count++ && map->host.end > host.end)
        host.end = map->host.end;
    map->pointer = (uintptr_t)enqueue->mapped;
    map->host = host;
    map->written = written;
    return host;
}

bool maps_take(const struct movement *unmap, struct mapped_part *map, struct storage **storage)
{
    *storage = unmap->from.memory ? storage_of(unmap->from.memory->root) : NULL;
    struct mapped_part **link = *storage ? find(*storage, unmap->pointer) : NULL,
                       *found = link ? *link : NULL;
    if (!found)
        return false;
    *map = *found;
    if (--found->count == 0) {
        *link = found->next;
        heap_free(found);
    }
    return true;
}
