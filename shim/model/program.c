#include "model/program.h"

#include "common/heap.h"
#include "common/intern.h"
#include "common/options.h"
#include "model/arg_info_copy.h"

#include <string.h>

bool program_keeps_source(void)
{
    return options.bounds || options.capture;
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
        arg_info_copy_drop(program);
        return;
    }
    drop_parts(program);
    strbuf_free(&program->source);
    strbuf_free(&program->options);
}

struct program *program_new(struct context *context, cl_program handle, enum program_input made_from)
{
    struct program *program = object_new(KIND_PROGRAM, sizeof *program, handle, &context->object);
    if (program) {
        program->object.clean = clean_program;
        program->made_from = made_from;
    }
    return program;
}

void program_note_build(struct program *program, const char *call, const struct stack *stack,
                        const char *build_options)
{
    arg_info_copy_drop(program);
    lock_take(&program->object.lock);
    program->build_call = call;
    program->built = stack;
    program->null_options = !build_options;
    strbuf_free(&program->options);
    strbuf_add(&program->options, build_options ? build_options : "");
    lock_drop(&program->object.lock);
}

void program_note_parts(struct program *program, unsigned count, const cl_program *handles,
                        const char *const *include_names)
{
    if (!program_keeps_source())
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
    const char *given = strbuf_string(&program->options), *standard = strstr(given, "-cl-std=");
    if (program->made_from != FROM_SOURCE || program->options.cut)
        return SUPPORT_UNKNOWN;
    bool old = !standard || strncmp(standard, "-cl-std=CL1.", 12) == 0;
    return old || strstr(given, "-cl-uniform-work-group-size") ? SUPPORT_NO : SUPPORT_YES;
}

struct question {
    const struct driver *driver;
    cl_program program;
    cl_device_id device;
};

static cl_int ask_log(const void *closure, size_t size, void *value, size_t *size_ret)
{
    const struct question *question = closure;
    return question->driver->clGetProgramBuildInfo(question->program, question->device, CL_PROGRAM_BUILD_LOG,
                                                   size, value, size_ret);
}

static cl_int ask_names(const void *closure, size_t size, void *value, size_t *size_ret)
{
    const struct question *question = closure;
    return question->driver->clGetProgramInfo(question->program, CL_PROGRAM_KERNEL_NAMES, size, value,
                                              size_ret);
}

void program_add_build_log(struct strbuf *log, const struct context *context, cl_program handle)
{
    for (unsigned i = 0; i < context->device_count; i++) {
        struct strbuf one = {0};
        driver_ask_text(&one, ask_log,
                        &(struct question){context->driver, handle, context->devices[i].handle});
        if (one.length && !strstr(strbuf_string(log), one.bytes))
            strbuf_printf(log, "%s\n", one.bytes);
        strbuf_free(&one);
    }
}

bool program_add_kernel_names(struct strbuf *names, const struct program *program)
{
    return driver_ask_text(names, ask_names,
                           &(struct question){program->object.context->driver, program->object.handle, NULL});
}
