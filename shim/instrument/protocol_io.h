/* The library's end of protocol.h: writing fields, and moving messages through files. */
#ifndef INSTRUMENT_PROTOCOL_IO_H
#define INSTRUMENT_PROTOCOL_IO_H

#include "common/protocol.h"
#include "common/strbuf.h"

void message_add(struct strbuf *message, const char *tag, const char *bytes, size_t length);
void message_add_string(struct strbuf *message, const char *tag, const char *string);
/* Takes the field at *at, which starts as 0. */
bool message_next(const struct strbuf *message, size_t *at, struct protocol_field *field);
/* The value of the first field with this tag, or NULL. */
const char *message_find(const struct strbuf *message, const char *tag);

/* Both work from the start of the file, and leave its position alone. */
bool message_read(struct strbuf *message, int descriptor);
bool message_write(const struct strbuf *message, int descriptor);

#endif
