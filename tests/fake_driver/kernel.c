/* Kernels: NVIDIA's answers about them, and the launches that it refuses. */
#include "simgpu.h"

#include <string.h>

#define PRIVATE_BYTES_LIMIT (512 * 1024)
#define REGISTERS_PER_GROUP 65536
#define REGISTERS_PER_ITEM 255
#define STATED_GROUP_SIZE 256
#define ITEMS_IN_THIRD_DIMENSION 64

struct argument {
    enum { OTHER, CONSTANT, READ_IMAGE, WRITE_IMAGE, SAMPLER, KINDS } kind;
    cl_mem memory;
    cl_ulong serial;
};

struct kernel {
    struct record record;
    bool misnamed;
    bool hides_argument_info;
    cl_ulong static_local_bytes;
    cl_ulong private_bytes;
    cl_uint count;
    struct argument arguments[];
};

static struct records kernels;

/* The record lives as long as the handle, and only its arguments change. */
static struct kernel *find(cl_kernel handle)
{
    pthread_mutex_lock(&state_lock);
    struct kernel *kernel = records_find(&kernels, handle);
    pthread_mutex_unlock(&state_lock);
    return kernel;
}

static cl_ulong pocl_local_bytes(cl_kernel handle)
{
    cl_ulong bytes = 0;
    pocl.clGetKernelWorkGroupInfo(handle, the_device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return bytes;
}

static int kind_of(cl_kernel handle, cl_uint index)
{
    char type[64] = "";
    cl_uint space = 0, access = 0;
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    pocl.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (strcmp(type, "sampler_t") == 0)
        return SAMPLER;
    if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return READ_IMAGE;
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
        return WRITE_IMAGE;
    return space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? CONSTANT : OTHER;
}

static struct kernel *track(cl_kernel handle)
{
    cl_uint count = 0;
    cl_program program = NULL;
    char name[200] = "";
    pocl.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    pocl.clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    pocl.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);

    struct kernel *kernel = allocate(sizeof *kernel + count * sizeof(struct argument));
    kernel->hides_argument_info = program_hides_argument_info(program);
    kernel->static_local_bytes = pocl_local_bytes(handle);
    kernel->private_bytes = program_private_bytes(program, name);
    kernel->count = count;
    for (cl_uint i = 0; i < count; i++)
        kernel->arguments[i].kind = kind_of(handle, i);
    pthread_mutex_lock(&state_lock);
    records_add(&kernels, handle, &kernel->record);
    pthread_mutex_unlock(&state_lock);
    return kernel;
}

static cl_kernel create(cl_program program, const char *name, cl_int *code_out)
{
    cl_int code;
    cl_kernel handle = pocl.clCreateKernel(program, name, &code);
    bool misnamed = code == CL_INVALID_KERNEL_NAME && settings.any_kernel_name;
    if (misnamed) {
        /* It will never run, so the program's first kernel can stand in. */
        char names[4096] = "";
        pocl.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
        names[strcspn(names, ";")] = '\0';
        handle = pocl.clCreateKernel(program, names, &code);
    }
    if (handle)
        track(handle)->misnamed = misnamed;
    if (code_out)
        *code_out = code;
    return handle;
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *handles, cl_uint *count_out)
{
    cl_uint count = 0;
    cl_int code = pocl.clCreateKernelsInProgram(program, room, handles, &count);
    for (cl_uint i = 0; code == CL_SUCCESS && handles && i < count; i++)
        track(handles[i]);
    if (code == CL_SUCCESS && count_out)
        *count_out = count;
    return code;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *code_out)
{
    const struct kernel *source = find(original);
    if (!source)
        return refuse(code_out, CL_INVALID_KERNEL);
    cl_kernel handle = pocl.clCloneKernel(original, code_out);
    if (handle) {
        struct kernel *copy = track(handle);
        copy->misnamed = source->misnamed;
        copy->static_local_bytes = source->static_local_bytes;
        memcpy(copy->arguments, source->arguments, copy->count * sizeof(struct argument));
    }
    return handle;
}

static void bind(cl_kernel handle, cl_uint index, cl_mem memory)
{
    struct argument *argument = &find(handle)->arguments[index];
    argument->serial = memory_serial(memory);
    argument->memory = argument->serial ? memory : NULL;
}

static cl_int set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int code = pocl.clSetKernelArg(handle, index, size, value);
    cl_mem memory = NULL;
    if (code == CL_SUCCESS && value && size == sizeof memory)
        memcpy(&memory, value, size);
    if (code == CL_SUCCESS)
        bind(handle, index, memory);
    return code;
}

static cl_int set_svm_argument(cl_kernel handle, cl_uint index, const void *pointer)
{
    cl_int code = pocl.clSetKernelArgSVMPointer(handle, index, pointer);
    if (code == CL_SUCCESS)
        bind(handle, index, NULL);
    return code;
}

static cl_int get_argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t size,
                                void *value, size_t *size_out)
{
    const struct kernel *kernel = find(handle);
    if (kernel && kernel->hides_argument_info && index < kernel->count)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return pocl.clGetKernelArgInfo(handle, index, name, size, value, size_out);
}

/* NVIDIA counts one byte for a kernel with no local variables, and aligns the arguments after it. */
static cl_ulong local_bytes(cl_kernel handle, const struct kernel *kernel)
{
    cl_ulong in_arguments = pocl_local_bytes(handle) - kernel->static_local_bytes;
    cl_ulong fixed = kernel->static_local_bytes ? kernel->static_local_bytes : 1;
    return in_arguments ? (fixed + 3) / 4 * 4 + in_arguments : fixed;
}

static cl_int get_group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                             size_t size, void *value, size_t *size_out)
{
    const struct kernel *kernel = find(handle);
    if (!kernel)
        return CL_INVALID_KERNEL;
    size_t group = settings.group_size < STATED_GROUP_SIZE ? settings.group_size : STATED_GROUP_SIZE;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(size_t, group);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(size_t, 32);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, local_bytes(handle, kernel));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(cl_ulong, kernel->private_bytes);
    default:
        return pocl.clGetKernelWorkGroupInfo(handle, device, name, size, value, size_out);
    }
}

static cl_int admit_group(const struct kernel *kernel, cl_uint dimensions, const size_t *local)
{
    size_t items = 1;
    for (cl_uint i = 0; local && i < dimensions && i < 3; i++) {
        if (local[i] > settings.group_size || (i == 2 && local[i] > ITEMS_IN_THIRD_DIMENSION))
            return CL_INVALID_WORK_ITEM_SIZE;
        items *= local[i];
    }
    if (items > settings.group_size)
        return CL_INVALID_WORK_GROUP_SIZE;
    /* Private arrays live in registers if they fit there. */
    size_t registers = kernel->private_bytes / sizeof(float);
    bool heavy = registers <= REGISTERS_PER_ITEM && registers * items > REGISTERS_PER_GROUP;
    return heavy ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int admit_argument(const struct argument *argument)
{
    if (!argument->memory)
        return CL_SUCCESS;
    if (memory_serial(argument->memory) != argument->serial)
        return CL_INVALID_MEM_OBJECT;
    size_t size = 0;
    pocl.clGetMemObjectInfo(argument->memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (argument->kind == CONSTANT && settings.strict_constant && size > settings.constant_memory)
        return CL_OUT_OF_RESOURCES;
    if (memory_has_bad_format(argument->memory))
        return CL_OUT_OF_RESOURCES;
    return memory_make_resident(argument->memory);
}

cl_int kernel_admit(cl_kernel handle, cl_uint dimensions, const size_t *local)
{
    const struct kernel *kernel = find(handle);
    if (!kernel)
        return CL_INVALID_KERNEL;
    cl_int code = admit_group(kernel, dimensions, local);
    cl_uint counts[KINDS] = {0};
    for (cl_uint i = 0; code == CL_SUCCESS && i < kernel->count; i++) {
        counts[kernel->arguments[i].kind]++;
        code = admit_argument(&kernel->arguments[i]);
    }
    if (code != CL_SUCCESS)
        return code;
    bool too_much = local_bytes(handle, kernel) > settings.local_memory ||
                    kernel->private_bytes > PRIVATE_BYTES_LIMIT ||
                    counts[READ_IMAGE] > settings.read_images ||
                    counts[WRITE_IMAGE] > settings.write_images || counts[SAMPLER] > settings.samplers;
    return too_much || kernel->misnamed ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

void kernel_install(cl_icd_dispatch *table)
{
    table->clCreateKernel = create;
    table->clCreateKernelsInProgram = create_all;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clGetKernelArgInfo = get_argument_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
}
