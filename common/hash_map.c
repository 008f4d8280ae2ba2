#include "common/hash_map.h"

#include "common/heap.h"

struct slot {
    _Atomic uint64_t key;
    void *_Atomic value;
};

/* Open addressing, at most half full. An outgrown array is never freed: a reader may still be in it. */
struct hash_map_slots {
    size_t mask;
    const struct hash_map_slots *outgrown; /* so that a leak checker can see that it is kept */
    struct slot at[];
};

#define LOAD(field) atomic_load_explicit(&(field), memory_order_acquire)
#define STORE(field, value) atomic_store_explicit(&(field), (value), memory_order_release)

uint64_t hash_mix_string(uint64_t hash, const char *string)
{
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
    return hash_mix(hash, 1);
}

static struct hash_map_shard *shard_of(struct hash_map *table, uint64_t key)
{
    return &table->shards[hash_mix(0, key) >> 58];
}

static size_t home_of(const struct hash_map_slots *slots, uint64_t key)
{
    return hash_mix(0, key) & slots->mask;
}

/* The key's slot, or the empty one where it would go. */
static inline struct slot *probe(struct hash_map_slots *slots, uint64_t key)
{
    for (size_t i = home_of(slots, key);; i = (i + 1) & slots->mask) {
        uint64_t found = LOAD(slots->at[i].key);
        if (found == key || !found)
            return &slots->at[i];
    }
}

__attribute__((always_inline)) static inline void *find(struct hash_map_shard *shard, uint64_t key)
{
    struct hash_map_slots *slots = LOAD(shard->slots);
    struct slot *slot = slots ? probe(slots, key) : NULL;
    return slot && LOAD(slot->key) == key ? LOAD(slot->value) : NULL;
}

__attribute__((noinline, cold)) static void *find_locked(struct hash_map_shard *shard, uint64_t key)
{
    lock_take(&shard->lock);
    void *value = find(shard, key);
    lock_drop(&shard->lock);
    return value;
}

void *hash_map_get(struct hash_map *table, uint64_t key)
{
    if (!key)
        return NULL;
    struct hash_map_shard *shard = shard_of(table, key);
    unsigned version = LOAD(shard->version);
    void *value = find(shard, key);
    return version % 2 == 0 && LOAD(shard->version) == version ? value : find_locked(shard, key);
}

static void fill(struct slot *slot, uint64_t key, void *value)
{
    STORE(slot->value, value);
    STORE(slot->key, key);
}

static bool make_room(struct hash_map_shard *shard)
{
    struct hash_map_slots *old = shard->slots;
    size_t size = old ? old->mask + 1 : 0;
    if (2 * (shard->used + 1) <= size)
        return true;
    size_t grown = size ? 2 * size : 16;
    struct hash_map_slots *slots = heap_alloc(sizeof *slots + grown * sizeof(struct slot));
    if (!slots)
        return false;
    slots->mask = grown - 1;
    slots->outgrown = old;
    for (size_t i = 0; i < size; i++)
        if (old->at[i].key)
            fill(probe(slots, old->at[i].key), old->at[i].key, old->at[i].value);
    STORE(shard->slots, slots);
    return true;
}

static void *store(struct hash_map *table, uint64_t key, void *value, bool replace)
{
    struct hash_map_shard *shard = shard_of(table, key);
    lock_take(&shard->lock);
    void *earlier = find(shard, key);
    if (earlier && !replace) {
        value = earlier;
    } else if (earlier || make_room(shard)) {
        fill(probe(shard->slots, key), key, value);
        shard->used += !earlier;
    } else {
        value = NULL;
    }
    lock_drop(&shard->lock);
    return value;
}

bool hash_map_put(struct hash_map *table, uint64_t key, void *value)
{
    return store(table, key, value, true) != NULL;
}

void *hash_map_add(struct hash_map *table, uint64_t key, void *value)
{
    return store(table, key, value, false);
}

/* Moves later entries back over the hole, so that churn leaves no debris to slow look-ups. */
static void close_hole(struct hash_map_slots *slots, size_t hole)
{
    for (size_t i = (hole + 1) & slots->mask; slots->at[i].key; i = (i + 1) & slots->mask) {
        uint64_t key = slots->at[i].key;
        if (((i - home_of(slots, key)) & slots->mask) >= ((i - hole) & slots->mask)) {
            fill(&slots->at[hole], key, slots->at[i].value);
            hole = i;
        }
    }
    STORE(slots->at[hole].key, 0);
}

void hash_map_remove(struct hash_map *table, uint64_t key, const void *value)
{
    struct hash_map_shard *shard = shard_of(table, key);
    lock_take(&shard->lock);
    if (value && find(shard, key) == value) {
        struct hash_map_slots *slots = shard->slots;
        STORE(shard->version, shard->version + 1);
        close_hole(slots, probe(slots, key) - slots->at);
        STORE(shard->version, shard->version + 1);
        shard->used--;
    }
    lock_drop(&shard->lock);
}

void hash_map_each(struct hash_map *table, void (*visit)(void *value, void *closure), void *closure)
{
    for (struct hash_map_shard *shard = table->shards; shard < table->shards + HASH_MAP_SHARDS; shard++) {
        lock_take(&shard->lock);
        struct hash_map_slots *slots = shard->slots;
        for (size_t i = 0; slots && i <= slots->mask; i++)
            if (slots->at[i].key)
                visit(slots->at[i].value, closure);
        lock_drop(&shard->lock);
    }
}
