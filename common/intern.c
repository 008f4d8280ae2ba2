#include "common/intern.h"

#include "common/hash_map.h"
#include "common/heap.h"

#include <string.h>

enum { BUDGET = 4 * 1024 * 1024, OVERHEAD = 96 };

const char *intern(const char *string)
{
    static struct hash_map strings;
    static atomic_size_t spent;
    if (!string)
        return NULL;
    uint64_t key = hash_mix_string(0, string) | 1;
    char *kept = hash_map_get(&strings, key);
    if (kept)
        return kept;

    size_t size = strlen(string) + 1;
    char *copy = spent + size < BUDGET ? heap_alloc(size) : NULL;
    if (copy) {
        spent += size + OVERHEAD;
        kept = hash_map_add(&strings, key, memcpy(copy, string, size));
    }
    if (kept != copy)
        heap_free(copy);
    return kept ? kept : "(name not kept)";
}
