#include "instrument/private_build.h"

#include "common/cl_names.h"

static cl_program unless_failed(const struct build_target *target, cl_program program, cl_int code,
                                struct strbuf *error)
{
    if (code == CL_SUCCESS)
        return program;
    struct strbuf log = {0};
    if (program) {
        driver_ask_text(target->driver,
                        (struct text_query){FN_clGetProgramBuildInfo, program, CL_PROGRAM_BUILD_LOG,
                                            (uintptr_t)target->handle},
                        &log);
        target->driver->clReleaseProgram(program);
    }
    const char *first = strstr(strbuf_string(&log), "error");
    if (first)
        strbuf_printf(error, "%.*s", (int)strcspn(first, "\n"), first);
    else
        strbuf_add(error, names_error(code).string);
    strbuf_free(&log);
    return NULL;
}

cl_program private_build_compile(const struct build_target *target, const struct strbuf *source,
                                 const char *build_options, bool to_link, struct strbuf *error)
{
    const struct driver *driver = target->driver;
    const char *string = strbuf_string(source);
    /* Drivers count their warnings on the program's stderr. */
    struct strbuf quiet = {0};
    strbuf_printf(&quiet, "%s -w", build_options);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    cl_program program = source->cut || quiet.cut
                             ? NULL
                             : driver->clCreateProgramWithSource(target->context, 1, &string, NULL, &code);
    if (program && to_link)
        code = driver->clCompileProgram(program, 1, &target->handle, quiet.bytes, 0, NULL, NULL, NULL, NULL);
    else if (program)
        code = driver->clBuildProgram(program, 1, &target->handle, quiet.bytes, NULL, NULL);
    strbuf_free(&quiet);
    return unless_failed(target, program, code, error);
}

cl_program private_build_link(const struct build_target *target, const cl_program *parts, unsigned count,
                              const char *link_options, struct strbuf *error)
{
    cl_int code;
    cl_program program = target->driver->clLinkProgram(target->context, 1, &target->handle, link_options,
                                                       count, parts, NULL, NULL, &code);
    return unless_failed(target, program, code, error);
}
