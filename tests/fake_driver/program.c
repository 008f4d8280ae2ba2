#include "program.h"

#include "device.h"

#include <stdio.h>

#define ARGUMENT_INFO "-cl-kernel-arg-info"
#define NON_UNIFORM "-cl-arm-non-uniform-work-group-size"
#define NOTIFY void (*notify)(cl_program, void *), void *data

static void destroy(void *program)
{
    free(((cl_program)program)->options);
}

static cl_program wrap(cl_context context, void *made, cl_int *code_out)
{
    cl_program program = object_wrap(PROGRAM, sizeof *program, context, made, code_out);
    if (program)
        program->base.destroy = destroy;
    return program;
}

static void note_options(cl_program program, const char *options, bool hides_argument_info)
{
    free(program->options);
    program->options = duplicate(options, strlen(options) + 1);
    program->hides_argument_info = hides_argument_info;
    program->non_uniform =
        strstr(options, NON_UNIFORM) && device_has_extension("cl_arm_non_uniform_work_group_size");
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    bool valid = count > 0 && strings;
    for (cl_uint i = 0; valid && i < count; i++)
        valid = strings[i] != NULL;
    if (!valid)
        return refuse_creation(code_out, CL_INVALID_VALUE);
    void *made = POCL_CREATE(clCreateProgramWithSource(inner(context), count, strings, lengths, code_out));
    return wrap(context, made, code_out);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    if (!il || !size)
        return refuse_creation(code_out, CL_INVALID_VALUE);
    return wrap(context, POCL_CREATE(clCreateProgramWithIL(inner(context), il, size, code_out)), code_out);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    if (count != 1 || !devices)
        return refuse_creation(code_out, CL_INVALID_VALUE);
    REQUIRE_TO_CREATE(DEVICE, devices[0]);
    void *made = POCL_CREATE(
        clCreateProgramWithBinary(inner(context), 1, &pocl_device, lengths, binaries, statuses, code_out));
    return wrap(context, made, code_out);
}

static char *source_of(cl_program program)
{
    size_t size = 0;
    pocl.clGetProgramInfo(inner(program), CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = allocate(size + 1);
    pocl.clGetProgramInfo(inner(program), CL_PROGRAM_SOURCE, size, source, NULL);
    return source;
}

static bool has_kernel_without_parameters(cl_program program)
{
    char *source = source_of(program);
    bool found = false;
    for (const char *at = source; !found && (at = strstr(at, "kernel void ")); at++)
        found = strncmp(at + strcspn(at, "("), "(void)", 6) == 0;
    free(source);
    return found;
}

static cl_int build_with_pocl(cl_program program, const char *options)
{
    bool asked = strstr(options, ARGUMENT_INFO);
    if (asked && personality.nvidia_quirks && has_kernel_without_parameters(program))
        return CL_BUILD_PROGRAM_FAILURE;
    char *extended;
    if (asprintf(&extended, "%s%s", options, asked ? "" : " " ARGUMENT_INFO) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    char *unknown_to_pocl = strstr(extended, NON_UNIFORM);
    if (unknown_to_pocl && device_has_extension("cl_arm_non_uniform_work_group_size"))
        memset(unknown_to_pocl, ' ', strlen(NON_UNIFORM));
    cl_int code = pocl.clBuildProgram(inner(program), 0, NULL, extended, NULL, NULL);
    free(extended);
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      NOTIFY)
{
    REQUIRE(PROGRAM, program);
    cl_int code = device_check_list(count, devices);
    if (code != CL_SUCCESS)
        return code;
    options = options ? options : "";
    if (pocl_device)
        code = build_with_pocl(program, options);
    if (code != CL_INVALID_OPERATION)
        note_options(program, options, !strstr(options, ARGUMENT_INFO));
    if (notify)
        notify(program, data);
    return code;
}

/* PoCL's programs for a list of the driver's, to be freed. A bad handle becomes NULL, which PoCL refuses. */
static cl_program *inner_list(cl_uint count, const cl_program *programs)
{
    cl_program *list = programs ? allocate(count * sizeof *list) : NULL;
    for (cl_uint i = 0; list && i < count; i++)
        list[i] = object_is(PROGRAM, programs[i]) ? inner(programs[i]) : NULL;
    return list;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                        cl_uint header_count, const cl_program *headers, const char **names, NOTIFY)
{
    REQUIRE(PROGRAM, program);
    cl_program *list = inner_list(header_count, headers);
    cl_int code = POCL_ANSWER(
        clCompileProgram(inner(program), 0, NULL, options, header_count, list, names, NULL, NULL));
    free(list);
    note_options(program, options ? options : "", false);
    if (notify)
        notify(program, data);
    return code;
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices, const char *options,
                         cl_uint input_count, const cl_program *inputs, NOTIFY, cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    cl_program *list = inner_list(input_count, inputs);
    cl_int code = CL_SUCCESS;
    void *made =
        POCL_CREATE(clLinkProgram(inner(context), 0, NULL, options, input_count, list, NULL, NULL, &code));
    free(list);
    cl_program program = wrap(context, made, NULL);
    if (program && notify)
        notify(program, data);
    if (code_out)
        *code_out = code;
    return program;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, REPLY)
{
    REQUIRE(PROGRAM, program);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return ANSWER(cl_uint, object_users(program));
    case CL_PROGRAM_CONTEXT:
        return ANSWER(cl_context, program->base.context);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return ANSWER(cl_device_id, the_device);
    default:
        if (name == CL_PROGRAM_KERNEL_NAMES && personality.kernel_names)
            return ANSWER_TEXT(personality.kernel_names);
        return POCL_ANSWER(clGetProgramInfo(inner(program), name, size, value, size_out));
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, REPLY)
{
    REQUIRE(PROGRAM, program);
    REQUIRE(DEVICE, device);
    if (name == CL_PROGRAM_BUILD_OPTIONS && program->options)
        return ANSWER_TEXT(program->options);
    return POCL_ANSWER(clGetProgramBuildInfo(inner(program), pocl_device, name, size, value, size_out));
}

/* PoCL does not count private memory. This adds up each "private float name[count]" of the kernel. */
size_t program_private_bytes(cl_program program, const char *kernel_name)
{
    char *source = source_of(program);
    char heading[256];
    snprintf(heading, sizeof heading, "void %s(", kernel_name);
    const char *at = strstr(source, heading);
    char *next_kernel = at ? strstr(at, "kernel void ") : NULL;
    if (next_kernel)
        *next_kernel = '\0';

    size_t bytes = 0;
    while (at && (at = strstr(at + 1, "private float "))) {
        const char *end_of_name = at + strcspn(at, "[;,)=");
        if (*end_of_name == '[')
            bytes += sizeof(float) * strtoul(end_of_name + 1, NULL, 10);
    }
    free(source);
    return bytes;
}
