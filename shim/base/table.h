/* A map from non-zero 64-bit keys to pointers, for any number of threads. Look-ups take no lock and
 * write nothing, so threads that share objects do not slow each other. Zeroed, it is empty. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/lock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TABLE_SHARDS = 64 };

struct table {
    struct table_shard {
        _Alignas(64) struct lock lock;
        atomic_uint version; /* odd while entries move */
        struct table_slots *_Atomic slots;
        size_t used;
    } shards[TABLE_SHARDS];
};

static inline uint64_t table_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

uint64_t table_mix_string(uint64_t hash, const char *string);

void *table_get(struct table *table, uint64_t key);
/* Replaces any earlier value. False when out of memory. */
bool table_put(struct table *table, uint64_t key, void *value);
/* Keeps an earlier value. Returns the one now stored, or NULL when out of memory. */
void *table_add(struct table *table, uint64_t key, void *value);
/* Removes the key only if it still leads to value. */
void table_remove(struct table *table, uint64_t key, const void *value);
/* Runs with a part of the table locked: visit must not change the table. */
void table_each(struct table *table, void (*visit)(void *value, void *closure), void *closure);

#endif
