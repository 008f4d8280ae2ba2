/* The fields of a log's records, as json-c has parsed them. A log may be damaged or newer than this program,
 * so each function takes NULL, a missing key or a value of the wrong type, and gives NULL or 0 for it. */
#ifndef LOGS_FIELDS_H
#define LOGS_FIELDS_H

#include <json-c/json.h>
#include <stdint.h>

json_object *field(json_object *object, const char *key);
uint64_t field_unsigned(json_object *object, const char *key);
int64_t field_signed(json_object *object, const char *key);
/* A NUL in the string becomes U+FFFD. The result lasts as long as the object. */
const char *field_string(json_object *object, const char *key);
const char *field_as_string(json_object *value);

/* The length of the array under a key, and one of its items. */
size_t field_count(json_object *object, const char *key);
json_object *field_item(json_object *object, const char *key, size_t index);

#endif
