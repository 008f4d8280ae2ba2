#include "common/strbuf.h"

#include "common/heap.h"

#include <stdio.h>
#include <string.h>

static bool reserve(struct strbuf *text, size_t more)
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

void strbuf_append(struct strbuf *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void strbuf_add(struct strbuf *text, const char *string)
{
    strbuf_append(text, string, strlen(string));
}

void strbuf_vprintf(struct strbuf *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0 && reserve(text, length))
        text->length += vsnprintf(text->bytes + text->length, (size_t)length + 1, format, again);
    va_end(again);
}

void strbuf_printf(struct strbuf *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(text, format, arguments);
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

void strbuf_add_plain(struct strbuf *text, const char *string)
{
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        bool control = (*at < 0x20 && *at != '\t') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0);
        if (length && !control) {
            strbuf_append(text, (const char *)at, length);
            at += length;
        } else {
            strbuf_printf(text, "\\x%02x", *at++);
        }
    }
}

void strbuf_add_json(struct strbuf *text, const char *string)
{
    strbuf_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        if (!length)
            strbuf_add(text, "\\ufffd");
        else if (*at == '"' || *at == '\\')
            strbuf_printf(text, "\\%c", *at);
        else if (*at < 0x20 || *at == 0x7f)
            strbuf_printf(text, "\\u%04x", *at);
        else
            strbuf_append(text, (const char *)at, length);
        at += length ? length : 1;
    }
    strbuf_add(text, "\"");
}

void strbuf_add_shell_word(struct strbuf *text, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, harmless)]) {
        strbuf_add(text, word);
        return;
    }
    strbuf_add(text, "'");
    for (; *word; word++)
        if (*word == '\'')
            strbuf_add(text, "'\\''");
        else
            strbuf_append(text, word, 1);
    strbuf_add(text, "'");
}

const char *strbuf_string(const struct strbuf *text)
{
    return text->bytes ? text->bytes : "";
}

void strbuf_free(struct strbuf *text)
{
    heap_free(text->bytes);
    *text = (struct strbuf){0};
}
