#include "common/json_writer.h"

#include <inttypes.h>

void json_write_key(struct strbuf *out, const char *key)
{
    bool first = out->length && out->bytes[out->length - 1] == '{';
    strbuf_printf(out, "%s\"%s\":", first ? "" : ",", key);
}

void json_write_string(struct strbuf *out, const char *key, const char *value)
{
    if (!value)
        return;
    json_write_key(out, key);
    strbuf_add_json(out, value);
}

void json_write_number(struct strbuf *out, const char *key, uint64_t value)
{
    if (!value)
        return;
    json_write_key(out, key);
    strbuf_printf(out, "%" PRIu64, value);
}

void json_write_lines(struct strbuf *out, const char *key, const struct strbuf *lines)
{
    if (!lines->length)
        return;
    json_write_key(out, key);
    STRBUF_EACH (line, lines) {
        strbuf_add(out, line == lines->bytes ? "[" : ",");
        strbuf_add_json(out, line);
    }
    strbuf_add(out, "]");
}
