/* A growing string. When memory runs out it keeps what it has and sets `cut`. Zeroed, it is empty. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

struct text {
    char *bytes;
    size_t length, room;
    bool cut;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments);

/* Adds a string that came from the program, with control characters and bad UTF-8 spelled out. */
void text_add_plain(struct text *text, const char *string);
/* Adds a JSON string, quotes included. Bad UTF-8 becomes U+FFFD. */
void text_add_json(struct text *text, const char *string);

/* Adds a string so that a shell reads it back as one word. */
void text_add_shell_word(struct text *text, const char *word);

/* Loops over a text that holds a list of strings, each ended by a NUL. */
#define TEXT_EACH_LINE(line, text)                                                      \
    for (const char *line = text_string(text); /* NOLINT(bugprone-macro-parentheses) */ \
         (line) < text_string(text) + (text)->length; (line) += strlen(line) + 1)

/* Never NULL. */
const char *text_string(const struct text *text);
void text_free(struct text *text);

/* A short string by value, for use inside a printf call: text_bytes(size).string */
struct phrase {
    char string[96];
};

struct phrase text_phrase(const char *format, ...) PRINTF_LIKE(1);
/* "4000 bytes", or "4194304 bytes (4.0 MiB)" */
struct phrase text_bytes(uint64_t bytes);
/* "2.5 s", whatever the program's locale. */
struct phrase text_seconds(uint64_t nanoseconds);
/* "64 x 8" */
struct phrase text_sizes(const size_t *sizes, unsigned count);
/* "1 buffer", "2 buffers" */
struct phrase text_count(uint64_t count, const char *noun);

/* How many single-character edits turn one name into the other, ignoring case. */
unsigned text_distance(const char *one, const char *other);

#endif
