/* Moves the messages of common/protocol.h through files. Both functions work from the start of the file, and
 * leave its position alone. */
#ifndef INSTRUMENT_PROTOCOL_IO_H
#define INSTRUMENT_PROTOCOL_IO_H

#include "common/protocol.h"

bool protocol_io_read(struct strbuf *message, int descriptor);
bool protocol_io_write(const struct strbuf *message, int descriptor);

#endif
