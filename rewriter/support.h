/* Memory, strings and replies for the rewriter. It handles one request and exits, so nothing is freed. */
#ifndef REWRITER_SUPPORT_H
#define REWRITER_SUPPORT_H

#include "common/strbuf.h"

/* Zeroed. */
void *allocate(size_t size) __attribute__((returns_nonnull));
/* Makes room in an array of count items for one more. */
void *make_room(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
#define APPEND(items, count, item)                              \
    do {                                                        \
        (items) = make_room((items), (count), sizeof *(items)); \
        (items)[(count)++] = (item);                            \
    } while (0)

char *format(const char *pattern, ...) PRINTF_LIKE(1);
bool starts_with(const char *text, const char *prefix);
/* Whether word is among the words of list, which are parted by single spaces. */
bool is_one_of(const char *word, const char *list);

struct buffer {
    char *bytes; /* ends in a NUL once anything has been added */
    size_t length, capacity;
};

void buffer_add(struct buffer *buffer, const char *bytes, size_t length);
void buffer_print(struct buffer *buffer, const char *pattern, ...) PRINTF_LIKE(2);
const char *buffer_text(const struct buffer *buffer);

/* Writes one field of the reply. */
void reply(const char *tag, const char *pattern, ...) PRINTF_LIKE(2);
/* Replies that there will be no twin, and exits. */
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE(1);

#endif
