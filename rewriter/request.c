/* Decodes the request and splits its build options. */
#include "request.h"

#include "common/protocol.h"
#include "question.h"
#include "support.h"

#include <ctype.h>
#include <stdio.h>

/* Quotes hold an option together and are dropped; a backslash keeps a quote or a space. */
static const char *next_option(const char **options)
{
    struct buffer option = {0};
    const char *at = *options + strspn(*options, " \t\r\n");
    if (!*at)
        return NULL;
    for (bool quoted = false; *at && (quoted || !isspace((unsigned char)*at)); at++) {
        if (*at == '"') {
            quoted = !quoted;
            continue;
        }
        at += at[0] == '\\' && (at[1] == '"' || at[1] == ' ');
        buffer_add(&option, at, 1);
    }
    *options = at;
    return buffer_text(&option);
}

static void read_options(struct request *request, const char *options)
{
    struct buffer definitions = {0};
    for (const char *option; (option = next_option(&options));) {
        if (starts_with(option, "-cl-std="))
            request->standard = option + strlen("-cl-std=");
        if (option[0] != '-' || !option[1] || !strchr("DUI", option[1]))
            continue;
        const char *value = option[2] ? option + 2 : next_option(&options);
        if (!value)
            break;
        int name = (int)strcspn(value, "=");
        if (option[1] == 'I')
            APPEND(request->folders, request->folder_count, value);
        else if (option[1] == 'U')
            buffer_print(&definitions, "#undef %s\n", value);
        else
            buffer_print(&definitions, "#define %.*s %s\n", name, value,
                         value[name] ? value + name + 1 : "1");
    }
    request->definitions = buffer_text(&definitions);
}

static void read_field(struct request *request, const struct protocol_field *field)
{
    char *newline = strchr(field->value, '\n');
    if (protocol_is(field, "source")) {
        request->source = field->value;
    } else if (protocol_is(field, "options")) {
        read_options(request, field->value);
    } else if (protocol_is(field, "mode")) {
        request->will_be_linked = strcmp(field->value, "compile") == 0;
    } else if (protocol_is(field, "bits")) {
        request->address_bits = (int)strtol(field->value, NULL, 10);
    } else if (protocol_is(field, "answer")) {
        question_learn(field->value);
    } else if (protocol_is(field, "header") && newline) {
        *newline = '\0';
        APPEND(request->headers, request->header_count, ((struct header){field->value, newline + 1}));
    }
}

struct request request_read(void)
{
    static struct buffer message;
    char block[BUFSIZ];
    buffer_add(&message, "", 0);
    for (size_t length; (length = fread(block, 1, sizeof block, stdin)) > 0;)
        buffer_add(&message, block, length);

    struct request request = {.address_bits = 64, .definitions = ""};
    struct protocol_field field;
    for (char *at = message.bytes; protocol_next(&at, message.bytes + message.length, &field);)
        read_field(&request, &field);
    if (!request.source)
        refuse("the request has no source");
    return request;
}
