/* Memory, strings and replies for the rewriter. */
#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("clblame-rewriter: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t size)
{
    return or_exit(calloc(1, size ? size : 1));
}

void *make_room(void *items, size_t count, size_t item_size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? or_exit(realloc(items, (count ? 2 * count : 1) * item_size)) : items;
}

static char *format_list(const char *pattern, va_list arguments)
{
    char *text;
    return or_exit(vasprintf(&text, pattern, arguments) < 0 ? NULL : text);
}

#define FORMAT_ARGUMENTS(text, pattern)             \
    va_list arguments;                              \
    va_start(arguments, pattern);                   \
    char *(text) = format_list(pattern, arguments); \
    va_end(arguments)

char *format(const char *pattern, ...)
{
    FORMAT_ARGUMENTS(text, pattern);
    return text;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_one_of(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

void buffer_add(struct buffer *buffer, const char *bytes, size_t length)
{
    if (!buffer->bytes || buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + length) + 64;
        buffer->bytes = or_exit(realloc(buffer->bytes, buffer->capacity));
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_print(struct buffer *buffer, const char *pattern, ...)
{
    FORMAT_ARGUMENTS(text, pattern);
    buffer_add(buffer, text, strlen(text));
    free(text);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

void reply(const char *tag, const char *pattern, ...)
{
    FORMAT_ARGUMENTS(text, pattern);
    printf("%s %zu\n%s%c", tag, strlen(text), text, '\0');
    free(text);
}

void refuse(const char *pattern, ...)
{
    FORMAT_ARGUMENTS(reason, pattern);
    reply("refusal", "%s", reason);
    exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
