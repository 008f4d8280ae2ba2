#include "logs/fields.h"

#include "cli/messages.h"

json_object *field(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

static json_object *field_of_type(json_object *object, const char *key, json_type type)
{
    json_object *value = field(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

uint64_t field_unsigned(json_object *object, const char *key)
{
    return json_object_get_uint64(field_of_type(object, key, json_type_int));
}

int64_t field_signed(json_object *object, const char *key)
{
    return json_object_get_int64(field_of_type(object, key, json_type_int));
}

const char *field_as_string(json_object *value)
{
    if (!json_object_is_type(value, json_type_string))
        return NULL;
    const char *string = json_object_get_string(value), *end = string + json_object_get_string_len(value);
    if (string + strlen(string) == end)
        return string;
    struct strbuf whole = {0};
    for (const char *part = string; part <= end; part += strlen(part) + 1)
        strbuf_printf(&whole, "%s%s", part == string ? "" : "\xef\xbf\xbd", part);
    if (whole.cut || !json_object_set_string(value, whole.bytes))
        message_exit("out of memory");
    strbuf_free(&whole);
    return json_object_get_string(value);
}

const char *field_string(json_object *object, const char *key)
{
    return field_as_string(field(object, key));
}

size_t field_count(json_object *object, const char *key)
{
    json_object *array = field_of_type(object, key, json_type_array);
    return array ? json_object_array_length(array) : 0;
}

json_object *field_item(json_object *object, const char *key, size_t index)
{
    return index < field_count(object, key) ? json_object_array_get_idx(field(object, key), index) : NULL;
}
