#include "model/allocation_site.h"

#include "common/hash_map.h"
#include "common/heap.h"

static struct hash_map sites;
static struct allocation_site *_Atomic first;
/* Each wait writes it, so it has a cache line to itself. */
static struct {
    _Alignas(64) _Atomic uint64_t now;
} rounds;

static struct allocation_site *site_of(const char *call, const struct stack *stack, enum object_kind kind,
                                       struct memory_usage *usage)
{
    uint64_t key = hash_mix(hash_mix(kind, (uintptr_t)stack), (uintptr_t)usage) | 1;
    struct allocation_site *kept = hash_map_get(&sites, key);
    struct allocation_site *site = kept ? NULL : heap_alloc(sizeof *site);
    if (!site)
        return kept;
    *site = (struct allocation_site){.call = call, .stack = stack, .kind = kind, .usage = usage};
    kept = hash_map_add(&sites, key, site);
    if (kept != site) {
        heap_free(site);
        return kept;
    }
    site->next = first;
    while (!atomic_compare_exchange_weak(&first, &site->next, site))
        continue;
    return site;
}

struct allocation_site *allocation_site_note_creation(const char *call, const struct stack *stack,
                                                      enum object_kind kind, struct memory_usage *usage,
                                                      uint64_t device_bytes)
{
    struct allocation_site *site = site_of(call, stack, kind, usage);
    if (!site)
        return NULL;
    if (device_bytes) {
        site->bytes += device_bytes;
        if (usage && atomic_fetch_add(&usage->bytes, device_bytes) <= usage->capacity) {
            usage->tipped_by = site;
            usage->tipping_bytes = device_bytes;
        }
    }
    uint64_t live = ++site->live, round = rounds.now;
    atomic_store_explicit(&site->since_peak, live > site->peak ? 0 : site->since_peak + 1,
                          memory_order_relaxed);
    if (live > site->peak) {
        site->peak = live;
        site->rounds += atomic_exchange(&site->last_round, round) != round;
    }
    return site;
}

void allocation_site_note_references(struct allocation_site *site, int change)
{
    if (!site)
        return;
    uint64_t live = atomic_fetch_add(&site->live, change) + change;
    if (live < site->peak / 2) {
        site->peak = live;
        site->rounds = 0;
    }
}

void allocation_site_note_retirement(struct allocation_site *site, uint64_t device_bytes)
{
    if (!site || !device_bytes)
        return;
    site->bytes -= device_bytes;
    if (site->usage)
        site->usage->bytes -= device_bytes;
}

void allocation_site_note_wait(uint64_t launches)
{
    atomic_store_explicit(&rounds.now, launches, memory_order_relaxed);
}

struct allocation_site *allocation_site_first(void)
{
    return first;
}
