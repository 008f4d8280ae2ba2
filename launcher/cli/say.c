#include "cli/say.h"

#include <stdio.h>
#include <stdlib.h>

static void say_list(const char *format, va_list arguments)
{
    struct strbuf raw = {0}, line = {0};
    strbuf_vprintf(&raw, format, arguments);
    strbuf_add_plain(&line, strbuf_string(&raw));
    fprintf(stderr, "clblame: %s\n", line.length ? line.bytes : "out of memory");
    strbuf_free(&raw);
    strbuf_free(&line);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void say_and_exit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void *allocated(void *block)
{
    if (!block)
        say_and_exit("out of memory");
    return block;
}
