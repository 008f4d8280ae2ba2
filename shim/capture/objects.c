#include "capture/objects.h"

#include "capture/save_memory.h"
#include "common/cl_names.h"
#include "stack/symbols.h"

#include <inttypes.h>

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

enum { PAGE = 4096 };

static void add_creation_comment(struct replay_writer *writer, const struct memory *memory)
{
    struct strbuf place = {0};
    symbols_add_place(&place, memory->object.created);
    replay_comment(writer, "%s, from %s at %s", object_describe(&memory->object).string, memory->object.call,
                   strbuf_string(&place));
    strbuf_free(&place);
}

static void add_file(struct replay_writer *writer, const struct reachable_item *item)
{
    replay_literal(writer, item->saved ? save_memory_file_name(item->memory).string : NULL);
}

static void add_allocation(struct replay_writer *writer, const struct memory *memory)
{
    bool svm = memory->is_svm;
    cl_mem_flags sharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    writer->uses_svm = true;
    replay_code(writer, "    char *%s = svm(", reachable_variable(&memory->object).string);
    names_add_memory_flags(&writer->code, svm ? memory->flags & (ACCESS_FLAGS | sharing) : CL_MEM_READ_WRITE);
    replay_code(writer, ", %" PRIu64 ", 0x%" PRIxPTR ");\n", memory->size, (uintptr_t)memory->object.handle);
}

static void add_buffer(struct replay_writer *writer, const struct reachable_item *item)
{
    const struct memory *memory = item->memory, *parent = reachable_parent(memory);
    struct phrase variable = reachable_variable(&memory->object);
    if (parent) {
        replay_code(writer, "    cl_mem %s = sub_buffer(%s, ", variable.string,
                    reachable_variable(&parent->object).string);
        names_add_memory_flags(&writer->code, memory->flags & ACCESS_FLAGS);
        replay_code(writer, ", %" PRIu64 ", %" PRIu64 ");\n", memory->offset, memory->size);
        return;
    }
    replay_code(writer, "    cl_mem %s = %s(", variable.string, memory->host ? "host_buffer" : "buffer");
    names_add_memory_flags(&writer->code, memory->flags & (ACCESS_FLAGS | CL_MEM_ALLOC_HOST_PTR));
    replay_code(writer, ", %" PRIu64 ", ", memory->size);
    add_file(writer, item);
    /* A misaligned host pointer may be the very fault. */
    if (memory->host)
        replay_code(writer, ", %u", (unsigned)((uintptr_t)memory->host % PAGE));
    replay_code(writer, ");\n");
}

static void add_shape(struct replay_writer *writer, const struct memory *memory)
{
    static const struct {
        cl_mem_object_type type;
        const char *name, *fields[3];
    } layouts[] = {
        {CL_MEM_OBJECT_IMAGE1D, "1D", {"width"}},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, "1D_BUFFER", {"width"}},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, "1D_ARRAY", {"width", "array_size"}},
        {CL_MEM_OBJECT_IMAGE2D, "2D", {"width", "height"}},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, "2D_ARRAY", {"width", "height", "array_size"}},
        {CL_MEM_OBJECT_IMAGE3D, "3D", {"width", "height", "depth"}},
    };
    const struct image_shape *shape = &memory->image->shape;
    size_t row = 0;
    while (row < COUNT_OF(layouts) - 1 && layouts[row].type != shape->type)
        row++;
    replay_code(writer, "(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE%s", layouts[row].name);
    for (int i = 0; i < 3 && layouts[row].fields[i]; i++)
        replay_code(writer, ", .image_%s = %zu", layouts[row].fields[i], shape->extent[i]);
    if (save_memory_row_pitch(memory))
        replay_code(writer, ", .image_row_pitch = %zu", save_memory_row_pitch(memory));
    if (reachable_parent(memory))
        replay_code(writer, ", .buffer = %s", reachable_variable(&reachable_parent(memory)->object).string);
    replay_code(writer, "}");
}

/* The format is in numbers, since older headers lack some of the names. */
static void add_image(struct replay_writer *writer, const struct reachable_item *item)
{
    const struct memory *memory = item->memory;
    cl_image_format format = memory->image->shape.format;
    replay_comment(writer, "%s", names_format(format).string);
    replay_code(writer, "    cl_mem %s = image(", reachable_variable(&memory->object).string);
    names_add_memory_flags(&writer->code, memory->flags & ACCESS_FLAGS);
    replay_code(writer, ", (cl_image_format){0x%x, 0x%x}, ", format.image_channel_order,
                format.image_channel_data_type);
    add_file(writer, item);
    replay_code(writer, ",\n        ");
    add_shape(writer, memory);
    replay_code(writer, ");\n");
}

static void add_item(struct replay_writer *writer, const struct reachable_item *item)
{
    const struct memory *memory = item->memory;
    if (memory->object.kind == KIND_ALLOCATION) {
        replay_code(writer, "    fill_svm(%s, %" PRIu64 ", ", reachable_variable(&memory->object).string,
                    memory->size);
        add_file(writer, item);
        replay_code(writer, ");\n");
        return;
    }
    add_creation_comment(writer, memory);
    if (memory->object.kind == KIND_IMAGE)
        add_image(writer, item);
    else
        add_buffer(writer, item);
    if (memory->host && memory_containing(memory->host))
        replay_gap(writer, "that %s lies in an SVM allocation; in the replay it has bytes of its own",
                   object_describe(&memory->object).string);
}

void objects_capture(struct replay_writer *writer, cl_uint wait_count, const cl_event *wait_list)
{
    struct reachable_memory *reachable = reachable_find(writer->launch);
    if (!reachable) {
        replay_fail(writer, "it has too many memory objects");
        return;
    }
    save_memory(writer, reachable, wait_count, wait_list);
    const struct reachable_item *end = reachable->at + reachable->count;
    replay_code(writer, "%s", reachable->count ? "\n" : "");
    /* Any data may point into any allocation, so they all need their new addresses first. */
    for (const struct reachable_item *item = reachable->at; item < end; item++) {
        if (item->memory->object.kind == KIND_ALLOCATION) {
            add_creation_comment(writer, item->memory);
            add_allocation(writer, item->memory);
        }
    }
    for (const struct reachable_item *item = reachable->at; item < end; item++)
        add_item(writer, item);
    reachable_free(reachable);
}
