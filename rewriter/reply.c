#include "rewriter/reply.h"

#include "common/heap.h"

#include <stdio.h>
#include <stdlib.h>

struct strbuf reply;
bool reply_is_for_person;

/* Nothing is freed, so the process ends without the exit handlers of libclang or a leak checker. */
static _Noreturn void fail(const char *reason)
{
    fprintf(stderr, "clblame-rewriter: %s\n", reason);
    _Exit(EXIT_FAILURE);
}

void reply_send(const struct strbuf *output)
{
    /* A string buffer that could not grow has dropped text, which may since have gone into the twin. */
    if (heap_failures())
        fail("out of memory");
    if (fwrite(strbuf_string(output), 1, output->length, stdout) != output->length || fflush(stdout) != 0)
        fail("the output could not be written");
    _Exit(EXIT_SUCCESS);
}

void refuse(const char *pattern, ...)
{
    struct strbuf reason = {0};
    va_list arguments;
    va_start(arguments, pattern);
    strbuf_vprintf(&reason, pattern, arguments);
    va_end(arguments);
    if (reply_is_for_person)
        fail(strbuf_string(&reason));
    PROTOCOL_ADD(&reply, refusal, .reason = strbuf_string(&reason));
    reply_send(&reply);
}
