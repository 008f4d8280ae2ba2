#include "base/intern.h"

#include "base/heap.h"
#include "base/table.h"

#include <string.h>

enum { BUDGET = 4 * 1024 * 1024, OVERHEAD = 96 };

const char *intern(const char *string)
{
    static struct table strings;
    static atomic_size_t spent;
    if (!string)
        return NULL;
    uint64_t key = table_mix_string(0, string) | 1;
    char *kept = table_get(&strings, key);
    if (kept)
        return kept;

    size_t size = strlen(string) + 1;
    char *copy = spent + size < BUDGET ? heap_alloc(size) : NULL;
    if (copy) {
        spent += size + OVERHEAD;
        kept = table_add(&strings, key, memcpy(copy, string, size));
    }
    if (kept != copy)
        heap_free(copy);
    return kept ? kept : "(name not kept)";
}
