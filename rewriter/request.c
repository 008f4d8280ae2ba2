/* Decodes the request and splits its build options. */
#include "request.h"

#include "common/build_options.h"
#include "common/protocol.h"
#include "question.h"
#include "support.h"

#include <stdio.h>

static void read_options(struct request *request, const char *options)
{
    request->options = options;
    struct buffer definitions = {0};
    for (struct build_option option = {0}; build_options_next(&options, &option);) {
        const char *text = strbuf_string(&option.text);
        int name = (int)strcspn(text, "=");
        if (option.text.cut)
            refuse("there is no memory for the build options");
        if (option.letter == 'D')
            buffer_print(&definitions, "#define %.*s %s\n", name, text, text[name] ? text + name + 1 : "1");
        else if (option.letter == 'U')
            buffer_print(&definitions, "#undef %s\n", text);
        else if (!option.letter && starts_with(text, "-cl-std="))
            request->standard = format("%s", text + strlen("-cl-std="));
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

    struct request request = {.address_bits = 64, .options = "", .definitions = ""};
    struct protocol_field field;
    for (char *at = message.bytes; protocol_next(&at, message.bytes + message.length, &field);)
        read_field(&request, &field);
    if (!request.source)
        refuse("the request has no source");
    return request;
}
