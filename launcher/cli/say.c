#include "cli/say.h"

#include <stdio.h>
#include <stdlib.h>

static void say_list(const char *format, va_list arguments)
{
    struct text raw = {0}, line = {0};
    text_vprintf(&raw, format, arguments);
    text_add_plain(&line, text_string(&raw));
    fprintf(stderr, "clblame: %s\n", line.length ? line.bytes : "out of memory");
    text_free(&raw);
    text_free(&line);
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
