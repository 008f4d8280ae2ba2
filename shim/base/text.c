#include "base/text.h"

#include "base/clock.h"
#include "base/heap.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool reserve(struct text *text, size_t more)
{
    if (text->cut || more < text->room - text->length)
        return !text->cut;
    size_t room = 2 * text->length + more + 120;
    char *bytes = room > more ? heap_alloc(room) : NULL;
    if (!bytes) {
        text->cut = true;
        return false;
    }
    if (text->length)
        memcpy(bytes, text->bytes, text->length);
    heap_free(text->bytes);
    text->bytes = bytes;
    text->room = room;
    return true;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0 && reserve(text, length))
        text->length += vsnprintf(text->bytes + text->length, (size_t)length + 1, format, again);
    va_end(again);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

/* The length of the well-formed UTF-8 sequence at `at`, or 0. */
static size_t character_length(const unsigned char *at)
{
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;
    size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    uint32_t point = at[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (at[i] & 0x3f);
    }
    bool overlong = point < (length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80);
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return overlong || surrogate || point > 0x10ffff ? 0 : length;
}

void text_add_plain(struct text *text, const char *string)
{
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        bool control = (*at < 0x20 && *at != '\t') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0);
        if (length && !control) {
            text_append(text, (const char *)at, length);
            at += length;
        } else {
            text_printf(text, "\\x%02x", *at++);
        }
    }
}

void text_add_json(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        if (!length)
            text_add(text, "\\ufffd");
        else if (*at == '"' || *at == '\\')
            text_printf(text, "\\%c", *at);
        else if (*at < 0x20 || *at == 0x7f)
            text_printf(text, "\\u%04x", *at);
        else
            text_append(text, (const char *)at, length);
        at += length ? length : 1;
    }
    text_add(text, "\"");
}

void text_add_shell_word(struct text *text, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, harmless)]) {
        text_add(text, word);
        return;
    }
    text_add(text, "'");
    for (; *word; word++)
        if (*word == '\'')
            text_add(text, "'\\''");
        else
            text_append(text, word, 1);
    text_add(text, "'");
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

void text_free(struct text *text)
{
    heap_free(text->bytes);
    *text = (struct text){0};
}

struct phrase text_phrase(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.string, sizeof phrase.string, format, arguments);
    va_end(arguments);
    return phrase;
}

struct phrase text_bytes(uint64_t bytes)
{
    if (bytes < 1024 * 1024)
        return text_count(bytes, "byte");
    const char *unit = "MGTPE";
    uint64_t scaled = bytes / 1024;
    for (; scaled >= 1024 * 1024; scaled /= 1024)
        unit++;
    unsigned tenths = (scaled * 10 + 512) / 1024;
    return text_phrase("%" PRIu64 " bytes (%u.%u %ciB)", bytes, tenths / 10, tenths % 10, *unit);
}

struct phrase text_seconds(uint64_t nanoseconds)
{
    uint64_t tenths = (nanoseconds + SECOND / 20) / (SECOND / 10);
    return text_phrase("%" PRIu64 ".%" PRIu64 " s", tenths / 10, tenths % 10);
}

struct phrase text_sizes(const size_t *sizes, unsigned count)
{
    struct phrase phrase = {""};
    for (unsigned i = 0; i < count; i++)
        phrase = text_phrase("%s%s%zu", phrase.string, i ? " x " : "", sizes[i]);
    return phrase;
}

struct phrase text_count(uint64_t count, const char *noun)
{
    size_t length = strlen(noun);
    const char *plural = length > 2 && strcmp(noun + length - 2, "ch") == 0 ? "es" : "s";
    return text_phrase("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : plural);
}

unsigned text_distance(const char *one, const char *other)
{
    enum { LONGEST = 127 };
    unsigned row[LONGEST + 1];
    size_t columns = strnlen(other, LONGEST);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && one[i]; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            bool differ = tolower((unsigned char)one[i]) != tolower((unsigned char)other[j - 1]);
            unsigned replace = diagonal + differ, insert = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < insert ? replace : insert;
        }
    }
    return row[columns];
}
