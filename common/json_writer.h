/* Adds members to a JSON object that is being written. */
#ifndef COMMON_JSON_WRITER_H
#define COMMON_JSON_WRITER_H

#include "common/strbuf.h"

/* Adds "key": after a comma, unless the object has just been opened. */
void json_write_key(struct strbuf *out, const char *key);
/* Each adds a member, or nothing if the value is NULL, 0 or empty. */
void json_write_string(struct strbuf *out, const char *key, const char *value);
void json_write_number(struct strbuf *out, const char *key, uint64_t value);
/* An array of the NUL-ended strings in `lines`. */
void json_write_lines(struct strbuf *out, const char *key, const struct strbuf *lines);

#endif
