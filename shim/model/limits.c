#include "model/limits.h"

#include "common/intern.h"
#include "common/phrase.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct limits_list limits_from_file;

static const struct number_key {
    const char *key;
    size_t offset;
    unsigned count;
} number_keys[] = {
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", offsetof(struct limits, work_items), 3},
#define LIMIT(field, query, type) {#query, offsetof(struct limits, field), 1},
#include "model/limits.def"
#undef LIMIT
};

struct parser {
    const char *source, *only;
    struct limits_list *list;
    struct strbuf *complaints;
    struct limits device;
    unsigned numbers;  /* of this device */
    struct phrase tag; /* its [NV/0] */
    unsigned usable, bad_lines;
    struct strbuf passed_over;
    bool plain_output;
};

enum { MOST_COMPLAINTS = 10 };

void limits_set_version(struct limits *limits, const char *version)
{
    unsigned major, minor;
    if (sscanf(version, "OpenCL %2u.%1u", &major, &minor) != 2 || major > 99)
        return;
    limits->version = 100 * major + 10 * minor;
    if (major < 3)
        limits->non_uniform = major == 2 ? SUPPORT_YES : SUPPORT_NO;
}

PRINTF_LIKE(2) static void complain(struct parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strbuf_printf(parser->complaints, "%s: ", parser->source);
    strbuf_vprintf(parser->complaints, format, arguments);
    strbuf_append(parser->complaints, "", 1);
    va_end(arguments);
}

static void finish_device(struct parser *parser)
{
    struct limits *device = &parser->device;
    if (parser->numbers) {
        parser->usable++;
        device->from_file = true;
        device->name = device->name ? device->name : "an unnamed device";
        if (parser->only && !strcasestr(device->name, parser->only)) {
            if (parser->passed_over.length < 1000)
                strbuf_printf(&parser->passed_over, " \"%s\"", device->name);
        } else if (parser->list->count < LIMITS_MOST_DEVICES) {
            parser->list->at[parser->list->count++] = *device;
        } else if (parser->bad_lines++ < MOST_COMPLAINTS) {
            complain(parser,
                     "\"%s\" is left out: only %d devices are used; choose with CLBLAME_LIMITS_DEVICE",
                     device->name, LIMITS_MOST_DEVICES);
        }
    }
    *device = (struct limits){0};
    parser->numbers = 0;
}

static bool parse_numbers(const char *value, uint64_t *into, unsigned most)
{
    uint64_t numbers[3] = {0};
    for (unsigned i = 0; i < most && (*value || i == 0); i++) {
        char *end;
        errno = 0;
        numbers[i] = strtoull(value, &end, value[0] == '0' && value[1] == 'x' ? 16 : 10);
        if (!isdigit((unsigned char)*value) || errno || (*end && !isblank((unsigned char)*end)))
            return false;
        value = end + strspn(end, " \t");
    }
    if (*value && most == 1)
        return false;
    memcpy(into, numbers, most * sizeof *into);
    return true;
}

static enum support parse_support(const char *value)
{
    return strcmp(value, "CL_TRUE") == 0 ? SUPPORT_YES
           : strcmp(value, "CL_FALSE")   ? SUPPORT_UNKNOWN
                                         : SUPPORT_NO;
}

static void parse_entry(struct parser *parser, unsigned line, const char *key, const char *value)
{
    if (strcmp(key, "CL_DEVICE_NAME") == 0) {
        finish_device(parser);
        parser->device.name = *value ? intern(phrase_printf("%s", value).string) : NULL;
    } else if (strcmp(key, "CL_DEVICE_VERSION") == 0) {
        limits_set_version(&parser->device, value);
    } else if (strcmp(key, "CL_DEVICE_IMAGE_SUPPORT") == 0) {
        parser->device.images = parse_support(value);
    } else if (strcmp(key, "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT") == 0) {
        parser->device.non_uniform = parse_support(value);
    }
    /* clinfo prints a query that failed as <function:line: ... : error -30>. */
    for (size_t i = 0; i < COUNT_OF(number_keys) && *value != '<'; i++) {
        const struct number_key *known = &number_keys[i];
        if (strcmp(key, known->key) != 0)
            continue;
        if (parse_numbers(value, (uint64_t *)((char *)&parser->device + known->offset), known->count))
            parser->numbers++;
        else if (parser->bad_lines++ < MOST_COMPLAINTS)
            complain(parser, "line %u: %s is not checked: expected a whole number, found \"%.40s\"", line,
                     key, value);
    }
}

/* The key may follow clinfo's [NV/0], and a mail program's quote marks. */
static void parse_line(struct parser *parser, unsigned number, char *line)
{
    line += strspn(line, "> \t|");
    const char *tag = line;
    if (*line == '[' && strchr(line, ']'))
        line = strchr(line, ']') + 1;
    struct phrase owner = phrase_printf("%.*s", (int)(line - tag), tag);
    line += strspn(line, " \t");
    if (strncmp(line, "CL_DEVICE_", 10) != 0) {
        parser->plain_output |= strstr(line, "Number of platforms") || strstr(line, "Device Name");
        return;
    }
    /* A file that was cut down with grep may have lost the names that tell its devices apart. */
    if (*owner.string && *parser->tag.string && strcmp(owner.string, parser->tag.string) != 0)
        finish_device(parser);
    if (*owner.string)
        parser->tag = owner;
    char *value = line + strcspn(line, " \t");
    if (*value)
        *value++ = '\0';
    parse_entry(parser, number, line, value + strspn(value, " \t"));
}

void limits_parse(struct text_file *lines, const char *source, const char *only, struct limits_list *list,
                  struct strbuf *complaints)
{
    struct parser parser = {.source = source, .only = only, .list = list, .complaints = complaints};
    bool empty = true;
    list->count = 0;
    for (char *line; (line = text_file_next(lines));) {
        empty = empty && !*line;
        parse_line(&parser, lines->number, line);
    }
    finish_device(&parser);

    if (empty)
        complain(&parser, "the file is empty; expected the output of clinfo --raw");
    else if (!parser.usable && parser.plain_output)
        complain(&parser, "this is the output of plain clinfo; run clinfo --raw instead");
    else if (!parser.usable)
        complain(&parser, "no device limits were found; expected the output of clinfo --raw");
    else if (!list->count)
        complain(&parser, "no device's name contains \"%s\"; the file has%s", only,
                 strbuf_string(&parser.passed_over));
    strbuf_free(&parser.passed_over);
}
