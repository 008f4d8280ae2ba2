/* A map from non-zero 64-bit keys to pointers, for any number of threads. Look-ups take no lock and
 * write nothing, so threads that share objects do not slow each other. Zeroed, it is empty. */
#ifndef COMMON_HASH_MAP_H
#define COMMON_HASH_MAP_H

#include "common/lock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HASH_MAP_SHARDS = 64 };

struct hash_map {
    struct hash_map_shard {
        _Alignas(64) struct lock lock;
        atomic_uint version; /* odd while entries move */
        struct hash_map_slots *_Atomic slots;
        size_t used;
    } shards[HASH_MAP_SHARDS];
};

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

uint64_t hash_mix_string(uint64_t hash, const char *string);

void *hash_map_get(struct hash_map *table, uint64_t key);
/* Replaces any earlier value. False when out of memory. */
bool hash_map_put(struct hash_map *table, uint64_t key, void *value);
/* Keeps an earlier value. Returns the one now stored, or NULL when out of memory. */
void *hash_map_add(struct hash_map *table, uint64_t key, void *value);
/* Removes the key only if it still leads to value. */
void hash_map_remove(struct hash_map *table, uint64_t key, const void *value);
/* Runs with a part of the table locked: visit must not change the table. */
void hash_map_each(struct hash_map *table, void (*visit)(void *value, void *closure), void *closure);

#endif
