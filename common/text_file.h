/* Reads a text file that a person supplied, however their editor or shell saved it: with a byte order
 * mark, as UTF-16, with CRLF or CR line ends, indented, or with no-break spaces. */
#ifndef COMMON_TEXT_FILE_H
#define COMMON_TEXT_FILE_H

#include "common/strbuf.h"

enum { TEXT_FILE_LARGEST = 16 * 1024 * 1024 };

struct text_file {
    struct strbuf content;
    size_t position;
    unsigned number; /* of the line last returned, from 1 */
};

/* Both return NULL, or why the file is of no use. Call text_file_close either way. */
const char *text_file_open(struct text_file *lines, const char *path);
const char *text_file_from_bytes(struct text_file *lines, const char *bytes, size_t size);

/* The next line, trimmed and writable, or NULL at the end. */
char *text_file_next(struct text_file *lines);
void text_file_close(struct text_file *lines);

/* Reads a whole file as it is. Returns NULL, or the reason for failing. */
const char *text_file_read_raw(struct strbuf *content, const char *path);

#endif
