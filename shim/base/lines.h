/* Reads a text file that a person supplied, however their editor or shell saved it: with a byte order
 * mark, as UTF-16, with CRLF or CR line ends, indented, or with no-break spaces. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/text.h"

enum { LINES_LARGEST_FILE = 16 * 1024 * 1024 };

struct lines {
    struct text content;
    size_t position;
    unsigned number; /* of the line last returned, from 1 */
};

/* Both return NULL, or why the file is of no use. Call lines_close either way. */
const char *lines_open(struct lines *lines, const char *path);
const char *lines_from_bytes(struct lines *lines, const char *bytes, size_t size);

/* The next line, trimmed and writable, or NULL at the end. */
char *lines_next(struct lines *lines);
void lines_close(struct lines *lines);

/* Reads a whole file as it is. Returns NULL, or the reason for failing. */
const char *lines_read_file(struct text *content, const char *path);

#endif
