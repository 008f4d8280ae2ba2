/* Reads a JSON log line by line, and gets what it can out of a damaged one. */
#ifndef LOGS_READER_H
#define LOGS_READER_H

#include "logs/log_set.h"

#include <stdio.h>

/* Reads from the stream's position to its end, and says on stderr what had to be passed over.
 * False, after saying why, if it is not a log or cannot be read. An empty log is a log. */
bool reader_read(struct log_set *logs, FILE *stream, const char *name);

/* Stores the start of a file's first line, and returns whether that is the start of a record. */
bool reader_peek(const char *path, char *start, size_t room);

#endif
