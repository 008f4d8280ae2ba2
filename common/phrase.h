/* Numbers and counts in words, as short strings that need no allocation. */
#ifndef COMMON_PHRASE_H
#define COMMON_PHRASE_H

#include "common/strbuf.h"

/* A short string by value, for use inside a printf call: phrase_bytes(size).string */
struct phrase {
    char string[96];
};

struct phrase phrase_printf(const char *format, ...) PRINTF_LIKE(1);
/* "4000 bytes", or "4194304 bytes (4.0 MiB)" */
struct phrase phrase_bytes(uint64_t bytes);
/* "2.5 s", whatever the program's locale. */
struct phrase phrase_seconds(uint64_t nanoseconds);
/* "64 x 8" */
struct phrase phrase_sizes(const size_t *sizes, unsigned count);
/* "1 buffer", "2 buffers" */
struct phrase phrase_count(uint64_t count, const char *noun);

/* How many single-character edits turn one name into the other, ignoring case. */
unsigned edit_distance(const char *one, const char *other);

#endif
