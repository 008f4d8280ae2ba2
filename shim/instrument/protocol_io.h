/* Moves the messages of common/protocol.h through files. The functions work from the start of the file, and
 * leave its position alone. */
#ifndef INSTRUMENT_PROTOCOL_IO_H
#define INSTRUMENT_PROTOCOL_IO_H

#include "common/protocol.h"

bool protocol_io_read(struct strbuf *message, int descriptor);
/* Reads a regular file; `folder` and `path` are as for openat. */
bool protocol_io_read_file(struct strbuf *message, int folder, const char *path);
bool protocol_io_write(const struct strbuf *message, int descriptor);

#endif
