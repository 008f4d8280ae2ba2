/* Memory and strings for the rewriter. It handles one request and exits, so nothing is freed. */
#ifndef REWRITER_SUPPORT_H
#define REWRITER_SUPPORT_H

#include "common/strbuf.h"

/* Zeroed. */
void *allocate(size_t size) __attribute__((returns_nonnull));
/* Makes room in an array of count items for one more. */
void *grow_array(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
#define APPEND(items, count, item)                               \
    do {                                                         \
        (items) = grow_array((items), (count), sizeof *(items)); \
        (items)[(count)++] = (item);                             \
    } while (0)

char *format(const char *pattern, ...) PRINTF_LIKE(1);
bool starts_with(const char *text, const char *prefix);
/* Whether word is among the words of list, which are parted by single spaces. */
bool is_one_of(const char *word, const char *list);

#endif
