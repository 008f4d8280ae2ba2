/* A call's arguments in words, for reports and for CLBLAME_TRACE. Any pointer may be wild. */
#ifndef CALL_FORMAT_CALL_H
#define CALL_FORMAT_CALL_H

#include "call/call.h"

/* Adds "name = value" for each parameter, with `length` bytes of separator between them. */
void format_call_arguments(const struct call *call, struct strbuf *text, const char *separator,
                           size_t length);

void format_call_trace(const struct call *call);

#endif
