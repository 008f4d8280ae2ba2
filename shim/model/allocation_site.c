#include "model/allocation_site.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "model/context.h"

static struct hash_map sites;
static struct allocation_site *_Atomic first;
static _Atomic uint64_t round_now;

static struct allocation_site *site_of(const struct object *object, struct memory_usage *usage)
{
    uint64_t key = hash_mix(hash_mix(object->kind, (uintptr_t)object->created), (uintptr_t)usage) | 1;
    struct allocation_site *kept = hash_map_get(&sites, key);
    struct allocation_site *made_at = kept ? NULL : heap_alloc(sizeof *made_at);
    if (!made_at)
        return kept;
    *made_at = (struct allocation_site){
        .call = object->call, .stack = object->created, .kind = object->kind, .usage = usage};
    kept = hash_map_add(&sites, key, made_at);
    if (kept != made_at) {
        heap_free(made_at);
        return kept;
    }
    made_at->next = first;
    while (!atomic_compare_exchange_weak(&first, &made_at->next, made_at))
        continue;
    return made_at;
}

void allocation_site_note_creation(struct object *object)
{
    struct memory_usage *usage = object->context ? object->context->usage : NULL;
    struct allocation_site *made_at = object->made_at = site_of(object, usage);
    if (!made_at)
        return;
    if (object->device_bytes) {
        made_at->bytes += object->device_bytes;
        if (usage && atomic_fetch_add(&usage->bytes, object->device_bytes) <= usage->capacity) {
            usage->tipped_by = made_at;
            usage->tipping_bytes = object->device_bytes;
        }
    }
    uint64_t live = ++made_at->live, round = round_now;
    if (live > made_at->peak) {
        made_at->peak = live;
        made_at->rounds += atomic_exchange(&made_at->last_round, round) != round;
    }
}

void allocation_site_note_references(const struct object *object, int change)
{
    struct allocation_site *made_at = object->made_at;
    if (!made_at)
        return;
    uint64_t live = atomic_fetch_add(&made_at->live, change) + change;
    if (live < made_at->peak / 2) {
        made_at->peak = live;
        made_at->rounds = 0;
    }
}

void allocation_site_note_retirement(const struct object *object)
{
    struct allocation_site *made_at = object->made_at;
    if (!made_at || !object->device_bytes)
        return;
    made_at->bytes -= object->device_bytes;
    if (made_at->usage)
        made_at->usage->bytes -= object->device_bytes;
}

void allocation_site_note_wait(uint64_t launches)
{
    atomic_store_explicit(&round_now, launches, memory_order_relaxed);
}

struct allocation_site *allocation_site_first(void)
{
    return first;
}
