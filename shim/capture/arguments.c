#include "capture/arguments.h"

#include "capture/reachable_memory.h"
#include "common/heap.h"

#include <inttypes.h>

static void leave_unset(struct replay_writer *writer, unsigned index, const char *reason)
{
    replay_gap(writer, "%s, %s; the replay does not set it",
               signature_label(writer->launch->kernel->signature, index).string, reason);
}

/* Sizes and offsets are written as numbers, which are easier to change than bytes. */
static bool add_integer(struct replay_writer *writer, const struct declaration *declaration,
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
        replay_code(writer, "&(cl_int){%" PRId32 "}", value.narrow);
    else if (strcmp(type, "uint") == 0)
        replay_code(writer, "&(cl_uint){%" PRIu32 "u}", (cl_uint)value.narrow);
    else if (strcmp(type, "long") == 0 && value.wide != INT64_MIN) /* C has no literal for that one */
        replay_code(writer, "&(cl_long){%" PRId64 "}", value.wide);
    else if (strcmp(type, "ulong") == 0)
        replay_code(writer, "&(cl_ulong){%" PRIu64 "u}", (cl_ulong)value.wide);
    else
        return false;
    return true;
}

static void add_value(struct replay_writer *writer, unsigned index)
{
    const struct declaration *declaration = &writer->launch->kernel->signature->at[index];
    const struct argument *argument = &writer->launch->arguments[index];
    const unsigned char *bytes = argument_value(argument);
    if (declaration->kind != DECLARED_VALUE && declaration->kind != DECLARED_UNKNOWN) {
        leave_unset(writer, index, "which is no object that clblame saw being created");
    } else if (!bytes || !argument->size) {
        leave_unset(writer, index, "whose value was not kept");
    } else {
        replay_code(writer, "    set_value(kernel, %u, %zu, ", index, argument->size);
        if (!add_integer(writer, declaration, argument)) {
            replay_code(writer, "(unsigned char[]){");
            for (size_t i = 0; i < argument->size; i++)
                replay_code(writer, "%s0x%02x", !i ? "" : i % 8 ? ", " : ",\n        ", bytes[i]);
            replay_code(writer, "}");
        }
        replay_code(writer, ");\n");
    }
}

static void add_sampler(struct replay_writer *writer, unsigned index, const struct object *sampler)
{
    static const cl_sampler_info names[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                            CL_SAMPLER_FILTER_MODE};
    cl_uint modes[COUNT_OF(names)] = {0};
    bool known = !sampler->retired;
    for (size_t i = 0; known && i < COUNT_OF(names); i++)
        known = !writer->driver->clGetSamplerInfo(sampler->handle, names[i], sizeof *modes, &modes[i], NULL);
    if (known)
        replay_code(writer, "    set_sampler(kernel, %u, %u, 0x%x, 0x%x);\n", index, modes[0], modes[1],
                    modes[2]);
    else
        leave_unset(writer, index, "a sampler that had been released");
}

static void add_object(struct replay_writer *writer, unsigned index)
{
    const struct argument *argument = &writer->launch->arguments[index];
    const struct memory *memory = argument_memory(argument);
    if (!memory)
        add_sampler(writer, index, argument->object);
    else if (!reachable_can_create(memory))
        leave_unset(writer, index, "a pipe or another kind of object that cannot be captured");
    else
        replay_code(writer, "    set_memory(kernel, %u, %s);\n", index,
                    reachable_variable(&memory->object).string);
}

static void add_pointer(struct replay_writer *writer, unsigned index)
{
    const struct argument *argument = &writer->launch->arguments[index];
    const struct object *allocation = argument->object;
    uintptr_t address;
    memcpy(&address, argument->start, sizeof address);
    writer->uses_svm = true;
    replay_code(writer, "    set_pointer(kernel, %u, ", index);
    if (allocation)
        replay_code(writer, "%s + %" PRIuPTR ");\n", reachable_variable(allocation).string,
                    address - (uintptr_t)allocation->handle);
    else
        replay_code(writer, "(void *)0x%" PRIxPTR ");\n", address);
    if (!allocation && address)
        replay_gap(writer,
                   "what %s points to, which is in no SVM allocation; the replay passes the bare address",
                   signature_label(writer->launch->kernel->signature, index).string);
}

static void add_argument(struct replay_writer *writer, unsigned index, const struct argument_note *note)
{
    const struct declaration *declaration = &writer->launch->kernel->signature->at[index];
    const struct argument *argument = &writer->launch->arguments[index];
    struct strbuf words = {0};
    signature_add_declaration(&words, declaration);
    strbuf_add(&words, ": ");
    launch_add_note(&words, declaration, note, NULL);
    replay_comment(writer, "%s", strbuf_string(&words));
    strbuf_free(&words);

    if (argument->passed == PASSED_VALUE)
        add_value(writer, index);
    else if (argument->passed == PASSED_OBJECT)
        add_object(writer, index);
    else if (argument->passed == PASSED_POINTER)
        add_pointer(writer, index);
    else if (argument->passed == PASSED_DEVICE_ADDRESS)
        replay_gap(writer, "%s, which is a device address; the replay leaves it unset",
                   signature_label(writer->launch->kernel->signature, index).string);
    else if (argument->passed != PASSED_NOTHING)
        replay_code(writer, "    set_value(kernel, %u, %zu, NULL);\n", index, argument->size);
}

/* An argument that was released too early is a fault that the replay must have too. */
static void add_releases(struct replay_writer *writer)
{
    const struct argument *arguments = writer->launch->arguments;
    for (unsigned i = 0; i < writer->launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&arguments[i]);
        unsigned first = 0;
        while (arguments[first].object != arguments[i].object)
            first++;
        if (memory && first == i && memory->object.references <= 0 && reachable_can_create(memory))
            replay_code(writer, "    %s(%s);\n",
                        memory->object.kind == KIND_ALLOCATION ? "free_svm" : "release",
                        reachable_variable(&memory->object).string);
    }
}

static void add_sizes(struct replay_writer *writer, const char *name, bool given, const size_t *sizes)
{
    unsigned dimensions = writer->launch->work.dimensions;
    if (!given || dimensions < 1 || dimensions > 3) {
        replay_code(writer, "    const size_t *%s = NULL;\n", name);
        return;
    }
    replay_code(writer, "    const size_t %s[] = {", name);
    for (unsigned i = 0; i < dimensions; i++)
        replay_code(writer, "%s%zu%s", i ? ", " : "", sizes[i], sizes[i] > INT32_MAX ? "u" : "");
    replay_code(writer, "};\n");
}

void arguments_capture(struct replay_writer *writer)
{
    const struct kernel *kernel = writer->launch->kernel;
    const struct work *work = &writer->launch->work;
    struct argument_note *notes = heap_alloc((kernel->signature->count + 1) * sizeof *notes);
    if (!notes) {
        replay_fail(writer, "out of memory");
        return;
    }
    launch_take_notes(writer->launch, notes);
    replay_code(writer, "\n    cl_kernel kernel = find_kernel(program, ");
    replay_literal(writer, kernel->missing_name ? kernel->missing_name : kernel->signature->name);
    replay_code(writer, ");\n");
    for (unsigned i = 0; i < kernel->signature->count; i++)
        add_argument(writer, i, &notes[i]);
    heap_free(notes);
    add_releases(writer);

    replay_code(writer, "\n");
    add_sizes(writer, "offset", work->has_offset, work->offset);
    add_sizes(writer, "global", work->has_global, work->global);
    add_sizes(writer, "local", work->has_local, work->local);
    replay_code(writer, "    return launch(kernel, %u, offset, global, local);\n", work->dimensions);
}
