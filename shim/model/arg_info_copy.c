#include "model/arg_info_copy.h"

#define SPACE " \t\r\n"

/* Where a list of no parameters that opens here ends, or NULL. */
static const char *end_of_empty_list(const char *open)
{
    const char *at = open + 1 + strspn(open + 1, SPACE);
    if (strncmp(at, "void", 4) == 0)
        at += 4 + strspn(at + 4, SPACE);
    return *at == ')' ? at + 1 : NULL;
}

void arg_info_copy_patch_source(struct strbuf *patched, const char *source)
{
    const char *copied = source;
    bool after_keyword = false;
    for (const char *at = source; *at; at++) {
        after_keyword = strncmp(at, "kernel", 6) == 0 || (after_keyword && !strchr(";{}", *at));
        const char *end = after_keyword && *at == '(' ? end_of_empty_list(at) : NULL;
        if (!end || end[strspn(end, SPACE)] != '{')
            continue;
        strbuf_append(patched, copied, at - copied);
        strbuf_add(patched, "(int clblame_unused)");
        copied = end;
    }
    strbuf_add(patched, copied);
}

/* With -w, since compilers count their warnings on stderr. */
static cl_program build_copy(const struct program *program)
{
    const struct context *context = program->object.context;
    struct strbuf source = {0}, patched = {0}, build_options = {0};
    if (driver_ask_text(context->driver,
                        (struct text_query){FN_clGetProgramInfo, program->object.handle, CL_PROGRAM_SOURCE},
                        &source))
        arg_info_copy_patch_source(&patched, strbuf_string(&source));
    strbuf_printf(&build_options, ARGUMENT_INFO_OPTION " -w %s", strbuf_string(&program->options));
    const char *string = patched.cut || build_options.cut ? NULL : patched.bytes;
    cl_program copy =
        string ? context->driver->clCreateProgramWithSource(context->object.handle, 1, &string, NULL, NULL)
               : NULL;
    if (copy)
        context->driver->clBuildProgram(copy, 0, NULL, strbuf_string(&build_options), NULL, NULL);
    strbuf_free(&source);
    strbuf_free(&patched);
    strbuf_free(&build_options);
    return copy;
}

const struct signature *arg_info_copy_describe(struct program *program, const struct signature *bare)
{
    const struct driver *driver = program->object.context->driver;
    if (!bare->count || bare->at[0].type)
        return bare;
    if (atomic_exchange(&program->wants_arg_info_copy, false))
        program->arg_info_copy = build_copy(program);
    cl_program copy = program->arg_info_copy;
    cl_kernel kernel = copy ? driver->clCreateKernel(copy, bare->name, NULL) : NULL;
    const struct signature *full = kernel ? signature_read(driver, kernel) : NULL;
    if (kernel)
        driver->clReleaseKernel(kernel);
    return full && full->count == bare->count ? full : bare;
}
