/* Creates, builds and links programs. */
#include "api/argument_info.h"
#include "api/binaries.h"
#include "api/handlers.h"
#include "api/observers.h"
#include "base/host_memory.h"
#include "blame/crash_handler.h"
#include "call/callbacks.h"
#include "source/build_log.h"
#include "source/origin.h"

enum { LONGEST_OPTIONS = 1024 * 1024 };

struct build {
    struct context *context;
    cl_program handle;
    const struct program *program; /* NULL for a link */
    struct strbuf options;
};

static void keep_source(const struct call *call, struct program *program)
{
    const char *const *strings = call_pointer(call, ROLE_LIST);
    const size_t *lengths = call_pointer(call, ROLE_LENGTHS);
    for (cl_uint i = 0; i < call_word(call, ROLE_COUNT); i++)
        strbuf_append(&program->source, strings[i],
                      lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
}

void api_create_program(struct call *call)
{
    enum program_input made_from = call->flags & TAKES_SOURCE      ? FROM_SOURCE
                                   : call->flags & TAKES_BINARY    ? FROM_BINARY
                                   : call->flags & TAKES_BUILT_INS ? FROM_BUILT_IN
                                                                   : FROM_IL;
    predict_call(call, NULL, NULL);
    if (!forward_call(call))
        return;
    struct program *program = call->context ? program_new(call->context, call_result(call), made_from) : NULL;
    if (program && made_from == FROM_SOURCE && program_keeps_source)
        keep_source(call, program);
    if (program && made_from == FROM_BINARY)
        binaries_note_loaded(call, program);
    call_publish(call, call_result(call), program);
}

static void check_build(struct checker *checker, const void *subject)
{
    const struct build *build = subject;
    if (checker->failure != CL_BUILD_PROGRAM_FAILURE && checker->failure != CL_COMPILE_PROGRAM_FAILURE &&
        checker->failure != CL_LINK_PROGRAM_FAILURE)
        return;
    struct strbuf log = {0}, source = {0}, renamed = {0};
    if (build->context && build->handle)
        program_add_build_log(&log, build->context, build->handle);
    if (build->program && program_add_source(&source, build->program)) {
        origin_note_stack(build->program->object.created);
        origin_note_stack(build->program->built);
    }
    struct location location = build_log_rename(&renamed, strbuf_string(&log), strbuf_string(&source));
    check_failed_build(checker, strbuf_string(&build->options), strbuf_string(&renamed), location);
    strbuf_free(&source);
    strbuf_free(&renamed);
    strbuf_free(&log);
}

static bool read_options(const struct call *call, struct strbuf *into)
{
    const char *given = call_pointer(call, ROLE_OPTIONS);
    return !given || (host_memory_read_string(into, given, LONGEST_OPTIONS) &&
                      into->length < LONGEST_OPTIONS && !into->cut);
}

static bool is_for_device(const struct call *call, cl_device_id device)
{
    const cl_device_id *list = call_pointer(call, ROLE_DEVICE_LIST);
    cl_device_id listed = NULL;
    for (cl_uint i = 0; list && listed != device && i < (cl_uint)call_word(call, ROLE_DEVICE_COUNT); i++)
        if (!call_read_element(&listed, list, i, sizeof listed))
            break;
    return !list || listed == device;
}

static void note_build(struct call *call, struct program *program, const struct strbuf *given)
{
    const struct context *context = program->object.context;
    for (unsigned i = 0; i < context->device_count; i++)
        if (is_for_device(call, context->devices[i].handle))
            program_forget_recipe(program, i);
    program_note_build(program, call->name, stack_for_report(&call->here),
                       call_pointer(call, ROLE_OPTIONS) ? strbuf_string(given) : NULL);
}

/* A program that has kernels cannot be built again, and keeps what it has. Otherwise the build is noted
 * first, since its callback may create kernels before the call returns. */
void api_build(struct call *call)
{
    crash_handler_note_fault_handlers();
    struct program *program = call_object(call, ROLE_PROGRAM);
    struct build build = {call->context, call_pointer(call, ROLE_PROGRAM), program};
    bool noted = read_options(call, &build.options) && program && program->object.holds == 1;
    predict_call(call, check_build, &build);
    if (noted)
        note_build(call, program, &build.options);
    bool built = noted ? argument_info_build(call, program) : callbacks_forward(call);
    explain_error(call);

    if (built && noted && !program->object.retired) {
        program_note_parts(program, call_word(call, ROLE_COUNT), call_pointer(call, ROLE_LIST),
                           call_pointer(call, ROLE_INCLUDE_NAMES));
        if (call->flags & BUILDS)
            observers_program_built(program);
        else
            observers_program_compiled(program);
    }
    strbuf_free(&build.options);
}

static void note_link(struct call *call, struct program *program, const struct strbuf *given)
{
    const cl_program *inputs = call_pointer(call, ROLE_LIST);
    cl_uint count = call_word(call, ROLE_COUNT);
    note_build(call, program, given);
    program_note_parts(program, count, inputs, NULL);
    for (cl_uint i = 0; i < count; i++) {
        const struct program *input = object_find_live(inputs[i], KIND_BIT(KIND_PROGRAM));
        program->added_argument_info |= input && input->added_argument_info;
    }
}

/* A link that fails may still give a program, for its log. */
void api_link(struct call *call)
{
    struct build build = {call->context};
    read_options(call, &build.options);
    predict_call(call, check_build, &build);
    /* Its callback gets the program before there is a shadow, and may retain it. */
    if (call_pointer(call, ROLE_NOTIFY))
        object_unseen_calls = true;
    bool linked = callbacks_forward(call);
    build.handle = call_result(call);
    struct program *program =
        build.handle && call->context ? program_new(call->context, build.handle, FROM_LINK) : NULL;
    if (program)
        note_link(call, program, &build.options);
    if (call_publish(call, build.handle, program) && linked)
        observers_program_built(program);
    explain_error(call);
    strbuf_free(&build.options);
}
