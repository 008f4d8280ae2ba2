#include "model/outline.h"

#include "common/heap.h"
#include "model/source_survey.h"

#include <string.h>

static void read_built_in_type(struct outline_parameter *parameter, const char *type)
{
    parameter->size = signature_type_size(type);
    if (!parameter->size)
        return;
    parameter->lane_bytes =
        signature_type_size(phrase_printf("%.*s", (int)strcspn(type, "12348"), type).string);
    bool has_three_lanes = type[strcspn(type, "12348")] == '3';
    parameter->lanes = has_three_lanes ? 3 : parameter->size / parameter->lane_bytes;
    parameter->is_float = *type == 'f' || *type == 'd';
    parameter->is_unsigned = *type == 'u';
    parameter->host_size = has_three_lanes              ? 3 * parameter->lane_bytes
                           : parameter->lane_bytes == 8 ? parameter->size / 2
                                                        : 0;
}

static void survey_parameter(struct outline_parameter *parameter, const struct declaration *declared,
                             const struct strbuf *text)
{
    bool is_value = declared->kind == DECLARED_VALUE;
    if (!is_value && declared->kind != DECLARED_GLOBAL && declared->kind != DECLARED_CONSTANT)
        return;
    struct surveyed_type own =
        declared->size ? (struct surveyed_type){0} : source_survey_type(text, declared->type);
    parameter->is_struct = own.is_struct;
    if (!own.is_struct)
        read_built_in_type(parameter, declared->size ? declared->type : own.alias.string);
    if (!is_value)
        parameter->concern =
            own.is_struct || parameter->host_size || parameter->is_float ? CONCERN_ELEMENTS : CONCERN_NONE;
    else if (own.is_struct || parameter->size)
        parameter->concern = CONCERN_VALUE;
}

struct outline *outline_new(const struct signature *signature, unsigned device_index,
                            const struct strbuf *text)
{
    struct outline *outline = heap_alloc(sizeof *outline + signature->count * sizeof *outline->at);
    if (!outline)
        return NULL;
    outline->signature = signature;
    outline->device_index = device_index;
    for (unsigned i = 0; i < signature->count; i++)
        survey_parameter(&outline->at[i], &signature->at[i], text);
    return outline;
}

bool outline_read_details(struct outline *outline, const struct strbuf *reply)
{
    unsigned count = outline->signature->count;
    struct protocol_outline kernel;
    size_t at = 0;
    do
        if (!PROTOCOL_NEXT(reply, &at, &kernel))
            return false;
    while (strcmp(kernel.kernel, outline->signature->name) != 0);
    struct outline_details *details = heap_alloc(sizeof *details + count * sizeof *details->at), *none = NULL;
    bool is_whole = details && kernel.parameter_count == count;
    for (unsigned i = 0; is_whole && i < count; i++)
        is_whole = PROTOCOL_NEXT(reply, &at, &details->at[i]) && details->at[i].bound < count;
    if (is_whole)
        details->kernel = kernel;
    if (!is_whole || !atomic_compare_exchange_strong(&outline->details, &none, details))
        heap_free(details);
    return true;
}

void outline_free_list(struct outline *first)
{
    for (struct outline *next; first; first = next) {
        next = first->next;
        heap_free(first->details);
        strbuf_free(&first->reply);
        heap_free(first);
    }
}
