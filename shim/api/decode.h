/* A call's arguments in words, for reports and for CLBLAME_TRACE. Any pointer may be wild. */
#ifndef API_DECODE_H
#define API_DECODE_H

#include "api/call.h"

/* Adds "name = value" for each parameter, with `length` bytes of separator between them. */
void decode_arguments(const struct call *call, struct text *text, const char *separator, size_t length);

void decode_trace(const struct call *call);

#endif
