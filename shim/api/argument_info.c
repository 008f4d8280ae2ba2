#include "api/argument_info.h"

#include "api/handlers.h"
#include "call/callbacks.h"
#include "common/hash_map.h"
#include "model/arg_info_copy.h"

enum approach { LEAVE_ALONE, ADD_OPTION, USE_COPY };

static bool has_nvidia(const struct context *context)
{
    for (unsigned i = 0; i < context->device_count; i++)
        if (context->devices[i].device->is_nvidia)
            return true;
    return false;
}

/* The option can fail NVIDIA's build, and neither a callback nor a later link can be tried again. */
static enum approach approach_for(const struct call *call, const struct program *program)
{
    const struct context *context = program->object.context;
    bool nvidia = has_nvidia(context), compiles = call->flags & COMPILES;
    if (program->made_from != FROM_SOURCE || program->options.cut ||
        strstr(strbuf_string(&program->options), ARGUMENT_INFO_OPTION))
        return LEAVE_ALONE;
    for (unsigned i = 0; i < context->device_count; i++)
        if (context->devices[i].device->limits.version < 120)
            return LEAVE_ALONE;
    return nvidia && compiles                          ? LEAVE_ALONE
           : nvidia && call_pointer(call, ROLE_NOTIFY) ? USE_COPY
                                                       : ADD_OPTION;
}

/* A mistake in the source is not built twice, since compilers count their errors on stderr. */
static bool option_may_be_at_fault(const struct call *call, const struct program *program)
{
    if (call->code != CL_BUILD_PROGRAM_FAILURE || call_pointer(call, ROLE_NOTIFY))
        return false;
    struct strbuf log = {0};
    program_add_build_log(&log, program->object.context, program->object.handle);
    bool of_source = strstr(strbuf_string(&log), "error:");
    strbuf_free(&log);
    return !of_source;
}

static bool forward_with_option(struct call *call, struct program *program)
{
    struct strbuf extended = {0};
    const char *given = call_pointer(call, ROLE_OPTIONS);
    strbuf_printf(&extended, ARGUMENT_INFO_OPTION "%s%s", program->options.length ? " " : "",
                  strbuf_string(&program->options));
    program->added_argument_info = extended.bytes && !extended.cut;
    call_swap(call, ROLE_OPTIONS, program->added_argument_info ? extended.bytes : given);
    bool built = callbacks_forward(call);
    call_swap(call, ROLE_OPTIONS, given);
    strbuf_free(&extended);
    return built;
}

bool argument_info_build(struct call *call, struct program *program)
{
    enum approach approach = approach_for(call, program);
    if (approach == ADD_OPTION) {
        bool built = forward_with_option(call, program);
        if (built || !has_nvidia(program->object.context) || !option_may_be_at_fault(call, program))
            return built;
    }
    program->added_argument_info = false;
    program->wants_arg_info_copy = approach != LEAVE_ALONE;
    return callbacks_forward(call);
}

/* Returns the size of what is left. */
static size_t cut_option(char *answer)
{
    char *ours = strstr(answer, ARGUMENT_INFO_OPTION);
    if (ours) {
        const char *rest = ours + strlen(ARGUMENT_INFO_OPTION) + (ours[strlen(ARGUMENT_INFO_OPTION)] == ' ');
        memmove(ours, rest, strlen(rest) + 1);
    }
    return strlen(answer) + 1;
}

/* Drivers tidy the options in their own ways, so ours is cut out of their answer: from a copy, since the
 * program may have room only for the shorter one, or failing that from the program's own buffer. */
void api_build_query(struct call *call)
{
    const struct program *program = call_object(call, ROLE_PROGRAM);
    char *value = call_pointer(call, ROLE_VALUE);
    size_t room = call_word(call, ROLE_SIZE), size = 0, *size_ret = call_pointer(call, ROLE_SIZE_OUT);
    bool shows_ours = program && program->added_argument_info && program->made_from == FROM_SOURCE &&
                      call_word(call, ROLE_QUERY) == CL_PROGRAM_BUILD_OPTIONS;
    struct text_query query = {FN_clGetProgramBuildInfo, call_pointer(call, ROLE_PROGRAM),
                               CL_PROGRAM_BUILD_OPTIONS, call_word(call, ROLE_DEVICE)};
    struct strbuf answer = {0};
    predict_call(call, NULL, NULL);
    if (shows_ours && driver_ask_text(call->driver, query, &answer) && answer.bytes) {
        size = cut_option(answer.bytes);
        forward_answer(call, value && room < size ? CL_INVALID_VALUE : CL_SUCCESS);
        if (value && !call->code)
            memcpy(value, answer.bytes, size);
    } else if (forward_call(call) && shows_ours && value && memchr(value, '\0', room)) {
        size = cut_option(value);
    }
    if (size && size_ret && !call->code)
        *size_ret = size;
    strbuf_free(&answer);
}

static enum support try_build(const struct context *context, const char *build_options)
{
    const char *source = "kernel void clblame_probe(global int *unused) {}";
    const struct driver *driver = context->driver;
    cl_program program = driver->clCreateProgramWithSource(context->object.handle, 1, &source, NULL, NULL);
    bool built = program && driver->clBuildProgram(program, 0, NULL, build_options, NULL, NULL) == CL_SUCCESS;
    cl_kernel kernel = built ? driver->clCreateKernel(program, "clblame_probe", NULL) : NULL;
    cl_int code = kernel ? driver->clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, &(size_t){0})
                         : CL_INVALID_KERNEL;
    if (kernel)
        driver->clReleaseKernel(kernel);
    if (program)
        driver->clReleaseProgram(program);
    return code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE ? SUPPORT_NO : SUPPORT_YES;
}

/* Some drivers keep the information unasked; PoCL does when there are no options at all. Only a trial
 * tells, and it is made only for a program that asks. */
static bool driver_would_answer(const struct program *program)
{
    static const enum support answers[] = {SUPPORT_UNKNOWN, SUPPORT_NO, SUPPORT_YES};
    static struct hash_map known;
    const struct context *context = program->object.context;
    const char *like = program->null_options ? NULL : program->options.length ? "-DCLBLAME_PROBE" : "";
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)context->devices[0].device), (uintptr_t)like) | 1;
    const enum support *answer = hash_map_get(&known, key);
    if (!answer) {
        answer = &answers[try_build(context, like)];
        hash_map_put(&known, key, (void *)answer);
    }
    return *answer == SUPPORT_YES;
}

void api_argument_query(struct call *call)
{
    const struct kernel *kernel = call_object(call, ROLE_KERNEL);
    predict_call(call, NULL, NULL);
    if (kernel && kernel->program->added_argument_info &&
        call_word(call, ROLE_INDEX) < kernel->signature->count && !driver_would_answer(kernel->program))
        forward_answer(call, CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    else
        forward_call(call);
}
