#include "kernel.h"

#include "device.h"
#include "program.h"

static cl_ulong pocl_local_bytes(cl_kernel kernel)
{
    cl_ulong bytes = 0;
    pocl.clGetKernelWorkGroupInfo(inner(kernel), pocl_device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                  NULL);
    return bytes;
}

static enum argument_kind kind_of(cl_kernel handle, cl_uint index)
{
    char type[64] = "";
    cl_uint space = 0, access = 0;
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (strcmp(type, "sampler_t") == 0)
        return ARGUMENT_SAMPLER;
    if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return ARGUMENT_READ_IMAGE;
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
        return ARGUMENT_WRITE_IMAGE;
    return space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? ARGUMENT_CONSTANT : ARGUMENT_OTHER;
}

static void destroy(void *self)
{
    cl_kernel kernel = self;
    free(kernel->name);
    free(kernel->arguments);
}

/* made is from POCL_CREATE. Its name, if there is one, counts instead of name. */
static cl_kernel wrap(cl_program program, cl_kernel made, const char *name, cl_int *code_out)
{
    cl_kernel kernel = object_wrap(KERNEL, sizeof *kernel, program, made, code_out);
    if (!kernel)
        return NULL;
    kernel->base.destroy = destroy;
    kernel->count = 2;
    size_t length = strlen(name) + 1;
    if (made)
        pocl.clGetKernelInfo(made, CL_KERNEL_FUNCTION_NAME, 0, NULL, &length);
    kernel->name = made ? allocate(length) : duplicate(name, length);
    if (made) {
        pocl.clGetKernelInfo(made, CL_KERNEL_FUNCTION_NAME, length, kernel->name, NULL);
        pocl.clGetKernelInfo(made, CL_KERNEL_NUM_ARGS, sizeof kernel->count, &kernel->count, NULL);
        kernel->static_local_bytes = pocl_local_bytes(kernel);
        kernel->private_bytes = program_private_bytes(program, kernel->name);
    } else if (starts_with(name, "large_local")) {
        kernel->static_local_bytes = 2 * settings.local_memory;
    }
    kernel->arguments = allocate(kernel->count * sizeof *kernel->arguments);
    for (cl_uint i = 0; made && i < kernel->count; i++)
        kernel->arguments[i].kind = kind_of(made, i);
    return kernel;
}

static bool exists_without_pocl(const char *name)
{
    if (personality.kernel_names)
        return strcmp(name, "twice") == 0 || strcmp(name, "deadly") == 0;
    return !starts_with(name, "missing");
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code_out)
{
    REQUIRE_TO_CREATE(PROGRAM, program);
    if (!name || (!pocl_device && !exists_without_pocl(name)))
        return refuse_creation(code_out, name ? CL_INVALID_KERNEL_NAME : CL_INVALID_VALUE);
    cl_int code = CL_SUCCESS;
    cl_kernel made = POCL_CREATE(clCreateKernel(inner(program), name, &code));
    bool misnamed = code == CL_INVALID_KERNEL_NAME && settings.any_kernel_name;
    if (misnamed) {
        /* It will never run, so the program's first kernel can stand in. */
        char names[4096] = "";
        pocl.clGetProgramInfo(inner(program), CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
        names[strcspn(names, ";")] = '\0';
        made = pocl.clCreateKernel(inner(program), names, &code);
    }
    cl_kernel kernel = wrap(program, made, name, code_out);
    if (!kernel)
        return refuse_creation(code_out, code);
    kernel->misnamed = misnamed;
    return kernel;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out)
{
    REQUIRE(PROGRAM, program);
    cl_uint count = 0;
    cl_int code = POCL_ANSWER(clCreateKernelsInProgram(inner(program), room, kernels, &count));
    for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < count; i++)
        kernels[i] = wrap(program, kernels[i], "", NULL);
    if (code == CL_SUCCESS && count_out)
        *count_out = count;
    return code;
}

cl_kernel clCloneKernel(cl_kernel source, cl_int *code_out)
{
    REQUIRE_TO_CREATE(KERNEL, source);
    cl_kernel made = POCL_CREATE(clCloneKernel(inner(source), code_out));
    cl_kernel copy = wrap(source->base.parent, made, source->name, code_out);
    if (copy) {
        copy->misnamed = source->misnamed;
        copy->static_local_bytes = source->static_local_bytes;
        memcpy(copy->arguments, source->arguments, copy->count * sizeof *copy->arguments);
    }
    return copy;
}

/* Those of tests/programs/helper.c. */
static bool takes_long(cl_kernel kernel)
{
    return strcmp(kernel->name, "scatter") == 0 || strcmp(kernel->name, "spin") == 0;
}

static cl_int check_without_pocl(cl_uint index, const void *value, const void *handle)
{
    if (index == 0 && handle)
        REQUIRE(MEMORY, handle);
    return index == 0 || value ? CL_SUCCESS : refuse(CL_INVALID_ARG_VALUE);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    REQUIRE(KERNEL, kernel);
    if (index >= kernel->count)
        return refuse(CL_INVALID_ARG_INDEX);
    if (personality.runs_nothing)
        return CL_SUCCESS;
    if (!pocl_device && size != (index == 0           ? sizeof(cl_mem)
                                 : takes_long(kernel) ? sizeof(cl_long)
                                                      : sizeof(cl_int)))
        return refuse(CL_INVALID_ARG_SIZE);
    if (settings.refuse_size && index + 1 == settings.refuse_size)
        return refuse(CL_INVALID_ARG_SIZE);
    void *handle = NULL;
    if (value && size == sizeof handle)
        memcpy(&handle, value, size);
    cl_mem memory = object_is(MEMORY, handle) ? handle : NULL;
    bool is_object = memory || object_is(SAMPLER, handle);
    /* PoCL would take a released memory object or sampler for one of its own. */
    if (!is_object && (uintptr_t)handle - (uintptr_t)object_arena < OBJECT_ARENA)
        return object_refuse(kernel->arguments[index].kind == ARGUMENT_SAMPLER ? SAMPLER : MEMORY);
    void *for_pocl = is_object ? inner(handle) : NULL;
    cl_int code = pocl_device ? pocl.clSetKernelArg(inner(kernel), index, size, is_object ? &for_pocl : value)
                              : check_without_pocl(index, value, handle);
    if (code != CL_SUCCESS)
        return code;
    struct argument *argument = &kernel->arguments[index];
    *argument = (struct argument){argument->kind, true, memory, memory ? memory->base.generation : 0};
    if (value && size == sizeof(cl_long))
        memcpy(&argument->number, value, size);
    cl_int narrow;
    if (value && size == sizeof narrow)
        argument->number = *(cl_int *)memcpy(&narrow, value, size);
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    REQUIRE(KERNEL, kernel);
    cl_int code = pocl_device  ? pocl.clSetKernelArgSVMPointer(inner(kernel), index, pointer)
                  : index == 0 ? CL_SUCCESS
                               : refuse(CL_INVALID_ARG_INDEX);
    if (code == CL_SUCCESS)
        kernel->arguments[index] =
            (struct argument){kernel->arguments[index].kind, true, .pointer = (void *)pointer};
    return code;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    REQUIRE(KERNEL, kernel);
    return POCL_ANSWER(clSetKernelExecInfo(inner(kernel), name, size, value));
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, REPLY)
{
    REQUIRE(KERNEL, kernel);
    switch (name) {
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(cl_uint, kernel->base.references);
    case CL_KERNEL_CONTEXT:
        return ANSWER(cl_context, kernel->base.context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(cl_program, kernel->base.parent);
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(cl_uint, kernel->count);
    case CL_KERNEL_FUNCTION_NAME:
        return ANSWER_TEXT(kernel->name);
    default:
        return POCL_ANSWER(clGetKernelInfo(inner(kernel), name, size, value, size_out));
    }
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, REPLY)
{
    REQUIRE(KERNEL, kernel);
    if (index >= kernel->count)
        return refuse(CL_INVALID_ARG_INDEX);
    if (pocl_device && ((cl_program)kernel->base.parent)->hides_argument_info)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    if (pocl_device)
        return pocl.clGetKernelArgInfo(inner(kernel), index, name, size, value, size_out);
    switch (name) {
    case CL_KERNEL_ARG_NAME:
        return ANSWER_TEXT(index ? "count" : "data");
    case CL_KERNEL_ARG_TYPE_NAME:
        return ANSWER_TEXT(!index ? "int*" : takes_long(kernel) ? "long" : "int");
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, index ? CL_KERNEL_ARG_ADDRESS_PRIVATE : CL_KERNEL_ARG_ADDRESS_GLOBAL);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(cl_bitfield, CL_KERNEL_ARG_TYPE_NONE);
    default:
        return refuse(CL_INVALID_VALUE);
    }
}

/* NVIDIA counts one byte for a kernel with no local variables, and aligns the arguments after it. */
cl_ulong kernel_local_bytes(cl_kernel kernel)
{
    if (!pocl_device)
        return kernel->static_local_bytes;
    if (!personality.nvidia_quirks)
        return pocl_local_bytes(kernel);
    cl_ulong in_arguments = pocl_local_bytes(kernel) - kernel->static_local_bytes;
    cl_ulong fixed = kernel->static_local_bytes ? kernel->static_local_bytes : 1;
    return in_arguments ? (fixed + 3) / 4 * 4 + in_arguments : fixed;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, REPLY)
{
    REQUIRE(KERNEL, kernel);
    REQUIRE(DEVICE, device ? device : the_device);

    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(size_t, device_stated_group_size(personality.kernel_group_size));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(size_t, 32);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, kernel_local_bytes(kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(cl_ulong, kernel->private_bytes);
    default:
        return POCL_ANSWER(clGetKernelWorkGroupInfo(inner(kernel), pocl_device, name, size, value, size_out));
    }
}
