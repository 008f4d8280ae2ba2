/* A JSON parser. Every accessor takes NULL or a value of the wrong type, and gives NULL or 0 for it. */
#ifndef LOGS_JSON_H
#define LOGS_JSON_H

#include "common/strbuf.h"

struct json {
    enum { JSON_OTHER, JSON_INTEGER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } type;
    struct strbuf key, string;
    uint64_t magnitude;
    bool negative;
    struct json *first, *next;
};

/* NULL unless the bytes are exactly one value. A NUL must follow them. */
struct json *json_parse(const char *bytes, size_t length);
void json_free(struct json *value);

const struct json *json_member(const struct json *object, const char *key);
const char *json_string(const struct json *value);
uint64_t json_unsigned(const struct json *value);
int64_t json_signed(const struct json *value);

/* The first item of the array under a key; `next` leads to the others. */
const struct json *json_items(const struct json *object, const char *key);
const char *json_string_at(const struct json *object, const char *key);
uint64_t json_unsigned_at(const struct json *object, const char *key);

#endif
