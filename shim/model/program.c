#include "model/program.h"

#include "common/build_options.h"
#include "common/heap.h"
#include "common/intern.h"

#include <string.h>

bool program_keeps_source;

static void drop_arg_info_copy(struct program *program)
{
    cl_program copy = atomic_exchange(&program->arg_info_copy, NULL);
    program->wants_arg_info_copy = false;
    if (copy)
        program->object.context->driver->clReleaseProgram(copy);
}

static void drop_parts(struct program *program)
{
    for (unsigned i = 0; i < program->part_count; i++)
        object_unpin((struct object *)program->parts[i].program);
    heap_free(program->parts);
    program->parts = NULL;
    program->part_count = 0;
}

static void clean_program(struct object *object, bool last)
{
    struct program *program = (struct program *)object;
    if (!last) {
        drop_arg_info_copy(program);
        return;
    }
    drop_parts(program);
    outline_free_list(program->outlines);
    strbuf_free(&program->source);
    for (unsigned i = 0; i < program->recipe_count; i++)
        strbuf_free(&program->recipes[i]);
    strbuf_free(&program->options);
}

struct program *program_new(struct context *context, cl_program handle, enum program_input made_from)
{
    struct program *program =
        object_new(KIND_PROGRAM, sizeof *program + context->device_count * sizeof *program->recipes, handle,
                   &context->object);
    if (program) {
        program->object.clean = clean_program;
        program->made_from = made_from;
        program->recipe_count = context->device_count;
    }
    return program;
}

void program_note_build(struct program *program, const char *call, const struct stack *stack,
                        const char *build_options)
{
    drop_arg_info_copy(program);
    outline_free_list(atomic_exchange(&program->outlines, NULL));
    lock_take(&program->object.lock);
    program->build_call = call;
    program->built = stack;
    program->null_options = !build_options;
    strbuf_free(&program->options);
    strbuf_add(&program->options, build_options ? build_options : "");
    lock_drop(&program->object.lock);
}

void program_forget_recipe(struct program *program, unsigned device_index)
{
    lock_take(&program->object.lock);
    if (program->made_from != FROM_BINARY)
        strbuf_free(&program->recipes[device_index]);
    lock_drop(&program->object.lock);
}

void program_note_parts(struct program *program, unsigned count, const cl_program *handles,
                        const char *const *include_names)
{
    if (!program_keeps_source)
        return;
    lock_take(&program->object.lock);
    drop_parts(program);
    program->parts = count ? heap_alloc(count * sizeof *program->parts) : NULL;
    for (unsigned i = 0; program->parts && i < count; i++) {
        struct program *part = object_find(handles[i], KIND_BIT(KIND_PROGRAM));
        if (part)
            object_pin(&part->object);
        program->parts[program->part_count++] =
            (struct program_part){part, include_names ? intern(include_names[i]) : NULL};
    }
    lock_drop(&program->object.lock);
}

enum support program_allows_non_uniform(const struct program *program)
{
    if (program->made_from != FROM_SOURCE || program->options.cut)
        return SUPPORT_UNKNOWN;
    bool by_standard = false, by_extension = false, uniform = false;
    struct build_option option = {0};
    for (const char *rest = strbuf_string(&program->options); build_options_next(&rest, &option);) {
        const char *word = option.letter ? "" : strbuf_string(&option.text);
        if (strncmp(word, "-cl-std=", 8) == 0)
            by_standard = strncasecmp(word + 8, "CL1.", 4) != 0;
        by_extension |= strcmp(word, "-cl-arm-non-uniform-work-group-size") == 0;
        uniform |= strcmp(word, "-cl-uniform-work-group-size") == 0;
    }
    return (by_standard || by_extension) && !uniform ? SUPPORT_YES : SUPPORT_NO;
}

bool program_add_source(struct strbuf *source, const struct program *program)
{
    return program->made_from == FROM_SOURCE &&
           driver_ask_text(
               program->object.context->driver,
               (struct text_query){FN_clGetProgramInfo, program->object.handle, CL_PROGRAM_SOURCE}, source);
}

void program_add_build_log(struct strbuf *log, const struct context *context, cl_program handle)
{
    for (unsigned i = 0; i < context->device_count; i++) {
        struct strbuf one = {0};
        driver_ask_text(context->driver,
                        (struct text_query){FN_clGetProgramBuildInfo, handle, CL_PROGRAM_BUILD_LOG,
                                            (uintptr_t)context->devices[i].handle},
                        &one);
        if (one.length && !strstr(strbuf_string(log), one.bytes))
            strbuf_printf(log, "%s\n", one.bytes);
        strbuf_free(&one);
    }
}

bool program_add_kernel_names(struct strbuf *names, const struct program *program)
{
    return driver_ask_text(
        program->object.context->driver,
        (struct text_query){FN_clGetProgramInfo, program->object.handle, CL_PROGRAM_KERNEL_NAMES}, names);
}
