/* A growing string. When memory runs out it keeps what it has and sets `cut`. Zeroed, it is empty. */
#ifndef COMMON_STRBUF_H
#define COMMON_STRBUF_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

struct strbuf {
    char *bytes;
    size_t length, room;
    bool cut;
};

void strbuf_append(struct strbuf *text, const char *bytes, size_t length);
void strbuf_add(struct strbuf *text, const char *string);
void strbuf_printf(struct strbuf *text, const char *format, ...) PRINTF_LIKE(2);
void strbuf_vprintf(struct strbuf *text, const char *format, va_list arguments);

/* Adds a string that came from the program, with control characters and bad UTF-8 spelled out. */
void strbuf_add_plain(struct strbuf *text, const char *string);
/* Adds a JSON string, quotes included. Bad UTF-8 becomes U+FFFD. */
void strbuf_add_json(struct strbuf *text, const char *string);

/* Adds a string so that a shell reads it back as one word. */
void strbuf_add_shell_word(struct strbuf *text, const char *word);

/* Loops over a text that holds a list of strings, each ended by a NUL. */
#define STRBUF_EACH(line, text)                                                           \
    for (const char *line = strbuf_string(text); /* NOLINT(bugprone-macro-parentheses) */ \
         (line) < strbuf_string(text) + (text)->length; (line) += strlen(line) + 1)

/* Never NULL. */
const char *strbuf_string(const struct strbuf *text);
void strbuf_free(struct strbuf *text);

#endif
