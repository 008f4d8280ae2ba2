#include "call/format_call.h"

#include "base/host_memory.h"
#include "common/cl_names.h"
#include "report/log.h"

#include <inttypes.h>

enum { LONGEST_STRING = 300 };

enum shown {
    SHOWN_NUMBER,
    SHOWN_SIGNED,
    SHOWN_BITS,
    SHOWN_POINTER,
    SHOWN_OBJECT,
    SHOWN_MEM_FLAGS,
    SHOWN_MAP_FLAGS,
    SHOWN_FORMAT,
    SHOWN_IMAGE,
    SHOWN_TRIPLE,
    SHOWN_WORK_SIZES,
    SHOWN_STRING,
};

static const enum shown shown_by_role[ROLE_TOTAL] = {
#define ROLE(name, shown) [ROLE_##name] = SHOWN_##shown,
#include "driver/roles.def"
#undef ROLE
};

static void add_pointer(struct strbuf *text, const void *pointer)
{
    if (pointer)
        strbuf_printf(text, "%p", pointer);
    else
        strbuf_add(text, "NULL");
}

static bool add_object(struct strbuf *text, const void *handle)
{
    const struct object *object = object_find(handle, KINDS_ALL);
    if (object)
        strbuf_printf(text, "%s%s", object_describe(object).string,
                      object->references > 0 ? "" : " (released)");
    return object;
}

static bool add_sizes(struct strbuf *text, const void *array, uint64_t count)
{
    size_t sizes[3];
    if (count < 1 || count > 3 || !host_memory_read(sizes, array, count * sizeof *sizes))
        return false;
    for (unsigned i = 0; i < count; i++)
        strbuf_printf(text, "%s%zu%s", i ? ", " : "{", sizes[i], i + 1 == count ? "}" : "");
    return true;
}

static bool add_string(struct strbuf *text, const char *string)
{
    struct strbuf copy = {0};
    bool read = host_memory_read_string(&copy, string, LONGEST_STRING);
    if (read)
        strbuf_printf(text, "\"%s\"%s", strbuf_string(&copy), copy.length == LONGEST_STRING ? "..." : "");
    strbuf_free(&copy);
    return read;
}

static bool add_format(struct strbuf *text, const void *pointer)
{
    cl_image_format format;
    bool read = host_memory_read(&format, pointer, sizeof format);
    if (read)
        strbuf_add(text, names_format(format).string);
    return read;
}

static bool add_image(struct strbuf *text, const void *pointer)
{
    cl_image_desc image;
    bool read = host_memory_read(&image, pointer, sizeof image);
    if (read)
        strbuf_printf(text, "{type 0x%x, %zu x %zu x %zu, %zu layers, pitches %zu and %zu}", image.image_type,
                      image.image_width, image.image_height, image.image_depth, image.image_array_size,
                      image.image_row_pitch, image.image_slice_pitch);
    return read;
}

static void add_value(const struct call *call, struct strbuf *text, enum shown shown, uint64_t word)
{
    const void *pointer = (const void *)(uintptr_t)word;
    if (shown == SHOWN_NUMBER)
        strbuf_printf(text, "%" PRIu64, word);
    else if (shown == SHOWN_SIGNED)
        strbuf_printf(text, "%d", (int)word);
    else if (shown == SHOWN_BITS)
        strbuf_printf(text, "0x%" PRIx64, word);
    else if (shown == SHOWN_MEM_FLAGS)
        names_add_memory_flags(text, word);
    else if (shown == SHOWN_MAP_FLAGS)
        names_add_map_flags(text, word);
    else if (!((shown == SHOWN_OBJECT && add_object(text, pointer)) ||
               (shown == SHOWN_FORMAT && add_format(text, pointer)) ||
               (shown == SHOWN_IMAGE && add_image(text, pointer)) ||
               (shown == SHOWN_TRIPLE && add_sizes(text, pointer, 3)) ||
               (shown == SHOWN_WORK_SIZES && add_sizes(text, pointer, call_word(call, ROLE_WORK_DIM))) ||
               (shown == SHOWN_STRING && add_string(text, pointer))))
        add_pointer(text, pointer);
}

void format_call_arguments(const struct call *call, struct strbuf *text, const char *separator, size_t length)
{
    const struct parameter *parameters = function_table[call->id].parameters;
    for (int i = 0; parameters[i].role; i++) {
        strbuf_append(text, separator, i ? length : 0);
        strbuf_printf(text, "%s = ", parameters[i].name);
        add_value(call, text, shown_by_role[parameters[i].role], call->words[i]);
    }
}

void format_call_trace(const struct call *call)
{
    struct strbuf arguments = {0}, result = {0};
    format_call_arguments(call, &arguments, ", ", 2);
    if (function_table[call->id].result == RESULT_POINTER)
        add_value(call, &result, SHOWN_OBJECT, call->result);
    log_call(call->name, strbuf_string(&arguments), call->code, result.bytes);
    strbuf_free(&arguments);
    strbuf_free(&result);
}
