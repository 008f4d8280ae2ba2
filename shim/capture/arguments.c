#include "capture/arguments.h"

#include "capture/inventory.h"
#include "common/heap.h"

#include <inttypes.h>

static void leave_unset(struct draft *draft, unsigned index, const char *reason)
{
    draft_gap(draft, "%s, %s; the replay does not set it",
              signature_label(draft->launch->kernel->signature, index).string, reason);
}

/* Sizes and offsets are written as numbers, which are easier to change than bytes. */
static bool add_integer(struct draft *draft, const struct declaration *declaration,
                        const struct argument *argument)
{
    const char *type = declaration->type ? declaration->type : "";
    union {
        cl_int narrow;
        cl_long wide;
    } value;
    memcpy(&value, argument->start, sizeof value);
    if (argument->size != declaration->size)
        return false;
    if (strcmp(type, "int") == 0)
        draft_code(draft, "&(cl_int){%" PRId32 "}", value.narrow);
    else if (strcmp(type, "uint") == 0)
        draft_code(draft, "&(cl_uint){%" PRIu32 "u}", (cl_uint)value.narrow);
    else if (strcmp(type, "long") == 0 && value.wide != INT64_MIN) /* C has no literal for that one */
        draft_code(draft, "&(cl_long){%" PRId64 "}", value.wide);
    else if (strcmp(type, "ulong") == 0)
        draft_code(draft, "&(cl_ulong){%" PRIu64 "u}", (cl_ulong)value.wide);
    else
        return false;
    return true;
}

static void add_value(struct draft *draft, unsigned index)
{
    const struct declaration *declaration = &draft->launch->kernel->signature->at[index];
    const struct argument *argument = &draft->launch->arguments[index];
    const unsigned char *bytes = argument_value(argument);
    if (declaration->kind != DECLARED_VALUE && declaration->kind != DECLARED_UNKNOWN) {
        leave_unset(draft, index, "which is no object that clblame saw being created");
    } else if (!bytes || !argument->size) {
        leave_unset(draft, index, "whose value was not kept");
    } else {
        draft_code(draft, "    set_value(kernel, %u, %zu, ", index, argument->size);
        if (!add_integer(draft, declaration, argument)) {
            draft_code(draft, "(unsigned char[]){");
            for (size_t i = 0; i < argument->size; i++)
                draft_code(draft, "%s0x%02x", !i ? "" : i % 8 ? ", " : ",\n        ", bytes[i]);
            draft_code(draft, "}");
        }
        draft_code(draft, ");\n");
    }
}

static void add_sampler(struct draft *draft, unsigned index, const struct object *sampler)
{
    static const cl_sampler_info names[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                            CL_SAMPLER_FILTER_MODE};
    cl_uint modes[COUNT_OF(names)] = {0};
    bool known = !sampler->retired;
    for (size_t i = 0; known && i < COUNT_OF(names); i++)
        known = !draft->driver->clGetSamplerInfo(sampler->handle, names[i], sizeof *modes, &modes[i], NULL);
    if (known)
        draft_code(draft, "    set_sampler(kernel, %u, %u, 0x%x, 0x%x);\n", index, modes[0], modes[1],
                   modes[2]);
    else
        leave_unset(draft, index, "a sampler that had been released");
}

static void add_object(struct draft *draft, unsigned index)
{
    const struct argument *argument = &draft->launch->arguments[index];
    const struct memory *memory = argument_memory(argument);
    if (!memory)
        add_sampler(draft, index, argument->object);
    else if (!inventory_can_create(memory))
        leave_unset(draft, index, "a pipe or another kind of object that cannot be captured");
    else
        draft_code(draft, "    set_memory(kernel, %u, %s);\n", index,
                   inventory_variable(&memory->object).string);
}

static void add_pointer(struct draft *draft, unsigned index)
{
    const struct argument *argument = &draft->launch->arguments[index];
    const struct object *allocation = argument->object;
    uintptr_t address;
    memcpy(&address, argument->start, sizeof address);
    draft->uses_svm = true;
    draft_code(draft, "    set_pointer(kernel, %u, ", index);
    if (allocation)
        draft_code(draft, "%s + %" PRIuPTR ");\n", inventory_variable(allocation).string,
                   address - (uintptr_t)allocation->handle);
    else
        draft_code(draft, "(void *)0x%" PRIxPTR ");\n", address);
    if (!allocation && address)
        draft_gap(draft,
                  "what %s points to, which is in no SVM allocation; the replay passes the bare address",
                  signature_label(draft->launch->kernel->signature, index).string);
}

static void add_argument(struct draft *draft, unsigned index, const struct argument_note *note)
{
    const struct declaration *declaration = &draft->launch->kernel->signature->at[index];
    const struct argument *argument = &draft->launch->arguments[index];
    struct strbuf words = {0};
    signature_add_declaration(&words, declaration);
    strbuf_add(&words, ": ");
    launch_add_note(&words, declaration, note);
    draft_comment(draft, "%s", strbuf_string(&words));
    strbuf_free(&words);

    if (argument->passed == PASSED_VALUE)
        add_value(draft, index);
    else if (argument->passed == PASSED_OBJECT)
        add_object(draft, index);
    else if (argument->passed == PASSED_POINTER)
        add_pointer(draft, index);
    else if (argument->passed != PASSED_NOTHING)
        draft_code(draft, "    set_value(kernel, %u, %zu, NULL);\n", index, argument->size);
}

/* An argument that was released too early is a fault that the replay must have too. */
static void add_releases(struct draft *draft)
{
    const struct argument *arguments = draft->launch->arguments;
    for (unsigned i = 0; i < draft->launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&arguments[i]);
        unsigned first = 0;
        while (arguments[first].object != arguments[i].object)
            first++;
        if (memory && first == i && memory->object.references <= 0 && inventory_can_create(memory))
            draft_code(draft, "    %s(%s);\n",
                       memory->object.kind == KIND_ALLOCATION ? "free_svm" : "release",
                       inventory_variable(&memory->object).string);
    }
}

static void add_sizes(struct draft *draft, const char *name, bool given, const size_t *sizes)
{
    unsigned dimensions = draft->launch->work.dimensions;
    if (!given || dimensions < 1 || dimensions > 3) {
        draft_code(draft, "    const size_t *%s = NULL;\n", name);
        return;
    }
    draft_code(draft, "    const size_t %s[] = {", name);
    for (unsigned i = 0; i < dimensions; i++)
        draft_code(draft, "%s%zu%s", i ? ", " : "", sizes[i], sizes[i] > INT32_MAX ? "u" : "");
    draft_code(draft, "};\n");
}

void arguments_capture(struct draft *draft)
{
    const struct kernel *kernel = draft->launch->kernel;
    const struct work *work = &draft->launch->work;
    struct argument_note *notes = heap_alloc((kernel->signature->count + 1) * sizeof *notes);
    if (!notes) {
        draft_fail(draft, "out of memory");
        return;
    }
    launch_take_notes(draft->launch, notes);
    draft_code(draft, "\n    cl_kernel kernel = find_kernel(program, ");
    draft_literal(draft, kernel->missing_name ? kernel->missing_name : kernel->signature->name);
    draft_code(draft, ");\n");
    for (unsigned i = 0; i < kernel->signature->count; i++)
        add_argument(draft, i, &notes[i]);
    heap_free(notes);
    add_releases(draft);

    draft_code(draft, "\n");
    add_sizes(draft, "offset", work->has_offset, work->offset);
    add_sizes(draft, "global", work->has_global, work->global);
    add_sizes(draft, "local", work->has_local, work->local);
    draft_code(draft, "    return launch(kernel, %u, offset, global, local);\n", work->dimensions);
}
