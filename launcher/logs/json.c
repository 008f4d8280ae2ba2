#include "logs/json.h"

#include "cli/messages.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { DEEPEST = 500, REPLACEMENT = 0xfffd };

static bool parse_value(const char **at, struct json *value, unsigned depth);

static void skip_space(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

static bool take(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool take_mark(const char **at, const char *mark)
{
    skip_space(at);
    return take(at, mark);
}

static bool take_digits(const char **at)
{
    size_t count = strspn(*at, "0123456789");
    *at += count;
    return count > 0;
}

static bool take_code_unit(const char **at, uint32_t *unit)
{
    if (!take(at, "\\u"))
        return false;
    *unit = 0;
    for (int i = 0; i < 4; i++, ++*at) {
        int digit = tolower((unsigned char)**at);
        if (!isxdigit(digit))
            return false;
        *unit = *unit * 16 + (isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

/* A NUL or half a surrogate pair cannot be held in a C string of UTF-8, and is replaced. */
static bool take_unicode(const char **at, struct strbuf *string)
{
    uint32_t point, low;
    if (!take_code_unit(at, &point))
        return false;
    const char *after = *at;
    if (point >> 10 == 0xd800 >> 10 && take_code_unit(&after, &low) && low >> 10 == 0xdc00 >> 10) {
        point = 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
        *at = after;
    } else if (!point || point >> 11 == 0xd800 >> 11) {
        point = REPLACEMENT;
    }
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    strbuf_printf(string, "%c", (int)(lead[extra] | point >> 6 * extra));
    while (extra--)
        strbuf_printf(string, "%c", (int)(0x80 | (point >> 6 * extra & 0x3f)));
    return true;
}

static bool parse_string(const char **at, struct strbuf *string)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (!take_mark(at, "\""))
        return false;
    for (;;) {
        size_t plain = strcspn(*at, "\"\\");
        strbuf_append(string, *at, plain);
        *at += plain;
        if (**at != '\\')
            return take(at, "\"");
        const char *letter = (*at)[1] ? strchr(letters, (*at)[1]) : NULL;
        if (letter) {
            strbuf_append(string, &meanings[letter - letters], 1);
            *at += 2;
        } else if (!take_unicode(at, string)) {
            return false;
        }
    }
}

/* Logs hold only integers. Other numbers are checked and passed over. */
static bool parse_number(const char **at, struct json *value)
{
    value->negative = take(at, "-");
    const char *digits = *at;
    if (!take_digits(at))
        return false;
    const char *end = *at;
    if (take(at, ".") && !take_digits(at))
        return false;
    if (take(at, "e") || take(at, "E")) {
        *at += **at == '+' || **at == '-';
        return take_digits(at);
    }
    errno = 0;
    value->magnitude = strtoull(digits, NULL, 10);
    value->type = *at == end && !errno ? JSON_INTEGER : JSON_OTHER;
    return true;
}

static bool parse_children(const char **at, struct json *parent, const char *closing, unsigned depth)
{
    if (take_mark(at, closing))
        return true;
    struct json **link = &parent->first;
    do {
        struct json *child = *link = allocated(calloc(1, sizeof *child));
        link = &child->next;
        if (parent->type == JSON_OBJECT && !(parse_string(at, &child->key) && take_mark(at, ":")))
            return false;
        if (!parse_value(at, child, depth + 1))
            return false;
    } while (take_mark(at, ","));
    return take_mark(at, closing);
}

static bool parse_value(const char **at, struct json *value, unsigned depth)
{
    skip_space(at);
    if (**at == '"') {
        value->type = JSON_STRING;
        return parse_string(at, &value->string);
    }
    if (**at == '{' || **at == '[') {
        value->type = *(*at)++ == '{' ? JSON_OBJECT : JSON_ARRAY;
        return depth < DEEPEST && parse_children(at, value, value->type == JSON_OBJECT ? "}" : "]", depth);
    }
    return take(at, "true") || take(at, "false") || take(at, "null") || parse_number(at, value);
}

struct json *json_parse(const char *bytes, size_t length)
{
    const char *at = bytes;
    struct json *value = allocated(calloc(1, sizeof *value));
    bool parsed = parse_value(&at, value, 0);
    skip_space(&at);
    if (parsed && at == bytes + length)
        return value;
    json_free(value);
    return NULL;
}

void json_free(struct json *value)
{
    for (struct json *next; value; value = next) {
        next = value->next;
        json_free(value->first);
        strbuf_free(&value->key);
        strbuf_free(&value->string);
        free(value);
    }
}

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *member = object && object->type == JSON_OBJECT ? object->first : NULL;
    while (member && strcmp(strbuf_string(&member->key), key) != 0)
        member = member->next;
    return member;
}

const char *json_string(const struct json *value)
{
    return value && value->type == JSON_STRING ? strbuf_string(&value->string) : NULL;
}

uint64_t json_unsigned(const struct json *value)
{
    return value && value->type == JSON_INTEGER && !value->negative ? value->magnitude : 0;
}

int64_t json_signed(const struct json *value)
{
    if (!value || value->type != JSON_INTEGER)
        return 0;
    return (int64_t)(value->negative ? -value->magnitude : value->magnitude);
}

const struct json *json_items(const struct json *object, const char *key)
{
    const struct json *array = json_member(object, key);
    return array && array->type == JSON_ARRAY ? array->first : NULL;
}

const char *json_string_at(const struct json *object, const char *key)
{
    return json_string(json_member(object, key));
}

uint64_t json_unsigned_at(const struct json *object, const char *key)
{
    return json_unsigned(json_member(object, key));
}
