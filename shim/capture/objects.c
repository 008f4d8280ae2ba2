#include "capture/objects.h"

#include "capture/contents.h"
#include "common/cl_names.h"
#include "stack/symbols.h"

#include <inttypes.h>

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

enum { PAGE = 4096 };

static void add_origin(struct draft *draft, const struct memory *memory)
{
    struct strbuf place = {0};
    symbols_add_place(&place, memory->object.created);
    draft_comment(draft, "%s, from %s at %s", object_describe(&memory->object).string, memory->object.call,
                  strbuf_string(&place));
    strbuf_free(&place);
}

static void add_file(struct draft *draft, const struct item *item)
{
    draft_literal(draft, item->saved ? contents_file(item->memory).string : NULL);
}

static void add_allocation(struct draft *draft, const struct memory *memory)
{
    bool svm = strcmp(memory->object.call, "clSVMAlloc") == 0;
    cl_mem_flags sharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    draft->uses_svm = true;
    draft_code(draft, "    char *%s = svm(", inventory_variable(&memory->object).string);
    names_add_memory_flags(&draft->code, svm ? memory->flags & (ACCESS_FLAGS | sharing) : CL_MEM_READ_WRITE);
    draft_code(draft, ", %" PRIu64 ", 0x%" PRIxPTR ");\n", memory->size, (uintptr_t)memory->object.handle);
}

static void add_buffer(struct draft *draft, const struct item *item)
{
    const struct memory *memory = item->memory, *parent = inventory_parent(memory);
    struct phrase variable = inventory_variable(&memory->object);
    if (parent) {
        draft_code(draft, "    cl_mem %s = sub_buffer(%s, ", variable.string,
                   inventory_variable(&parent->object).string);
        names_add_memory_flags(&draft->code, memory->flags & ACCESS_FLAGS);
        draft_code(draft, ", %" PRIu64 ", %" PRIu64 ");\n", memory->offset, memory->size);
        return;
    }
    draft_code(draft, "    cl_mem %s = %s(", variable.string, memory->host ? "host_buffer" : "buffer");
    names_add_memory_flags(&draft->code, memory->flags & (ACCESS_FLAGS | CL_MEM_ALLOC_HOST_PTR));
    draft_code(draft, ", %" PRIu64 ", ", memory->size);
    add_file(draft, item);
    /* A misaligned host pointer may be the very fault. */
    if (memory->host)
        draft_code(draft, ", %u", (unsigned)((uintptr_t)memory->host % PAGE));
    draft_code(draft, ");\n");
}

static void add_shape(struct draft *draft, const struct memory *memory)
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
    draft_code(draft, "(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE%s", layouts[row].name);
    for (int i = 0; i < 3 && layouts[row].fields[i]; i++)
        draft_code(draft, ", .image_%s = %zu", layouts[row].fields[i], shape->extent[i]);
    if (contents_row_pitch(memory))
        draft_code(draft, ", .image_row_pitch = %zu", contents_row_pitch(memory));
    if (inventory_parent(memory))
        draft_code(draft, ", .buffer = %s", inventory_variable(&inventory_parent(memory)->object).string);
    draft_code(draft, "}");
}

/* The format is in numbers, since older headers lack some of the names. */
static void add_image(struct draft *draft, const struct item *item)
{
    const struct memory *memory = item->memory;
    cl_image_format format = memory->image->shape.format;
    draft_comment(draft, "%s", names_format(format).string);
    draft_code(draft, "    cl_mem %s = image(", inventory_variable(&memory->object).string);
    names_add_memory_flags(&draft->code, memory->flags & ACCESS_FLAGS);
    draft_code(draft, ", (cl_image_format){0x%x, 0x%x}, ", format.image_channel_order,
               format.image_channel_data_type);
    add_file(draft, item);
    draft_code(draft, ",\n        ");
    add_shape(draft, memory);
    draft_code(draft, ");\n");
}

static void add_item(struct draft *draft, const struct item *item)
{
    const struct memory *memory = item->memory;
    if (memory->object.kind == KIND_ALLOCATION) {
        draft_code(draft, "    fill_svm(%s, %" PRIu64 ", ", inventory_variable(&memory->object).string,
                   memory->size);
        add_file(draft, item);
        draft_code(draft, ");\n");
        return;
    }
    add_origin(draft, memory);
    if (memory->object.kind == KIND_IMAGE)
        add_image(draft, item);
    else
        add_buffer(draft, item);
    if (memory->host && memory_containing(memory->host))
        draft_gap(draft, "that %s lies in an SVM allocation; in the replay it has bytes of its own",
                  object_describe(&memory->object).string);
}

void objects_capture(struct draft *draft, cl_uint wait_count, const cl_event *wait_list)
{
    struct inventory *inventory = inventory_new(draft->launch);
    if (!inventory) {
        draft_fail(draft, "it has too many memory objects");
        return;
    }
    contents_save(draft, inventory, wait_count, wait_list);
    const struct item *end = inventory->at + inventory->count;
    draft_code(draft, "%s", inventory->count ? "\n" : "");
    /* Any data may point into any allocation, so they all need their new addresses first. */
    for (const struct item *item = inventory->at; item < end; item++) {
        if (item->memory->object.kind == KIND_ALLOCATION) {
            add_origin(draft, item->memory);
            add_allocation(draft, item->memory);
        }
    }
    for (const struct item *item = inventory->at; item < end; item++)
        add_item(draft, item);
    inventory_free(inventory);
}
