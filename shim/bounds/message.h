/* The library's end of protocol.h: writing fields, and moving messages through files. */
#ifndef BOUNDS_MESSAGE_H
#define BOUNDS_MESSAGE_H

#include "base/text.h"
#include "bounds/protocol.h"

void message_add(struct text *message, const char *tag, const char *bytes, size_t length);
void message_add_string(struct text *message, const char *tag, const char *string);
/* Takes the field at *at, which starts as 0. */
bool message_next(const struct text *message, size_t *at, struct protocol_field *field);
/* The value of the first field with this tag, or NULL. */
const char *message_find(const struct text *message, const char *tag);

/* Both work from the start of the file, and leave its position alone. */
bool message_read(struct text *message, int descriptor);
bool message_write(const struct text *message, int descriptor);

#endif
