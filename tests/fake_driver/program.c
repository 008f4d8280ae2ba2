/* Programs. The driver always needs argument information from PoCL, but passes it on only where the
 * build asked for it. It also reads from the source what a GPU's compiler would know. */
#include "simgpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARGUMENT_INFO "-cl-kernel-arg-info"
/* The macro tells this apart from the same option given by the program. */
static const char added_option[] = ARGUMENT_INFO " -DSIMGPU_ADDED";

static char *source_of(cl_program program)
{
    size_t size = 0;
    pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = allocate(size + 1);
    pocl.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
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

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data)
{
    if (options && strstr(options, ARGUMENT_INFO))
        return has_kernel_without_parameters(program)
                   ? CL_BUILD_PROGRAM_FAILURE
                   : pocl.clBuildProgram(program, count, devices, options, notify, data);
    char *extended;
    if (asprintf(&extended, "%s %s", options ? options : "", added_option) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code = pocl.clBuildProgram(program, count, devices, extended, notify, data);
    free(extended);
    return code;
}

/* The options as the program gave them, to be freed. */
static char *given_options(cl_program program, bool *extended)
{
    size_t size = 0;
    pocl.clGetProgramBuildInfo(program, the_device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &size);
    char *options = allocate(size + 1);
    pocl.clGetProgramBuildInfo(program, the_device, CL_PROGRAM_BUILD_OPTIONS, size, options, NULL);
    size_t length = strlen(options), added = strlen(added_option);
    *extended = length >= added && strcmp(options + length - added, added_option) == 0;
    /* The space before it goes too, unless PoCL has dropped it for being first. */
    if (*extended)
        options[length > added ? length - added - 1 : 0] = '\0';
    return options;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t size,
                             void *value, size_t *size_out)
{
    if (name != CL_PROGRAM_BUILD_OPTIONS || device != the_device)
        return pocl.clGetProgramBuildInfo(program, device, name, size, value, size_out);
    bool extended;
    char *options = given_options(program, &extended);
    cl_int code = ANSWER_TEXT(options);
    free(options);
    return code;
}

bool program_hides_argument_info(cl_program program)
{
    bool extended;
    free(given_options(program, &extended));
    return extended;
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

void program_install(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clGetProgramBuildInfo = get_build_info;
}
