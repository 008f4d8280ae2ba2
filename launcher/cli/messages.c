#include "cli/messages.h"

#include <stdio.h>
#include <stdlib.h>

static void print_line(const char *format, va_list arguments)
{
    struct strbuf raw = {0}, line = {0};
    strbuf_vprintf(&raw, format, arguments);
    strbuf_add_plain(&line, strbuf_string(&raw));
    fprintf(stderr, "clblame: %s\n", line.length ? line.bytes : "out of memory");
    strbuf_free(&raw);
    strbuf_free(&line);
}

void message_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void message_exit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void *allocated(void *block)
{
    if (!block)
        message_exit("out of memory");
    return block;
}
