/* The mock's handles, and the calls that create, retain and release objects. */
#include "mock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 8192 };

static struct object pools[KINDS][SLOTS];
static atomic_size_t created[KINDS];

cl_int mock_refuse(cl_int code)
{
    errno = EDOM;
    return code;
}

cl_int mock_refuse_handle(enum kind kind)
{
    static const cl_int codes[KINDS] = {
        [PLATFORM] = CL_INVALID_PLATFORM,   [DEVICE] = CL_INVALID_DEVICE,     [CONTEXT] = CL_INVALID_CONTEXT,
        [QUEUE] = CL_INVALID_COMMAND_QUEUE, [MEMORY] = CL_INVALID_MEM_OBJECT, [PROGRAM] = CL_INVALID_PROGRAM,
        [KERNEL] = CL_INVALID_KERNEL,       [EVENT] = CL_INVALID_EVENT,       [RECORDING] = CL_INVALID_VALUE,
    };
    return mock_refuse(codes[kind]);
}

void *mock_refuse_creation(cl_int refusal, cl_int *code)
{
    mock_refuse(refusal);
    if (code)
        *code = refusal;
    return NULL;
}

void *mock_root(enum kind kind)
{
    pools[kind][0].references = 1;
    return &pools[kind][0];
}

void *mock_create(enum kind kind, cl_context context, cl_int *code)
{
    if (kind != CONTEXT && !mock_find(CONTEXT, context))
        return mock_refuse_creation(CL_INVALID_CONTEXT, code);
    for (size_t slot = getenv("MOCK_FRESH_HANDLES") ? created[kind]++ : 0; slot < SLOTS; slot++) {
        struct object *object = &pools[kind][slot];
        cl_uint none = 0;
        if (!atomic_compare_exchange_strong(&object->references, &none, 1))
            continue;
        object->context = context;
        object->invocation = (struct invocation){0};
        if (code)
            *code = CL_SUCCESS;
        return object;
    }
    return mock_refuse_creation(CL_OUT_OF_HOST_MEMORY, code);
}

struct object *mock_find(enum kind kind, const void *handle)
{
    size_t slot = ((uintptr_t)handle - (uintptr_t)pools[kind]) / sizeof(struct object);
    bool live = slot < SLOTS && handle == &pools[kind][slot] && pools[kind][slot].references > 0;
    return live ? &pools[kind][slot] : NULL;
}

static cl_int retain(enum kind kind, const void *handle)
{
    struct object *object = mock_find(kind, handle);
    if (!object)
        return mock_refuse_handle(kind);
    object->references++;
    return CL_SUCCESS;
}

cl_int mock_release(enum kind kind, const void *handle)
{
    struct object *object = mock_find(kind, handle);
    if (!object)
        return mock_refuse_handle(kind);
    char *bytes = kind == MEMORY ? object->bytes : NULL;
    if (--object->references == 0)
        free(bytes);
    return CL_SUCCESS;
}

#define COUNTED(Name, type, kind)          \
    cl_int clRetain##Name(type handle)     \
    {                                      \
        return retain(kind, handle);       \
    }                                      \
    cl_int clRelease##Name(type handle)    \
    {                                      \
        return mock_release(kind, handle); \
    }

COUNTED(Context, cl_context, CONTEXT)
COUNTED(CommandQueue, cl_command_queue, QUEUE)
COUNTED(MemObject, cl_mem, MEMORY)
COUNTED(Program, cl_program, PROGRAM)
COUNTED(Kernel, cl_kernel, KERNEL)
COUNTED(Event, cl_event, EVENT)

static cl_int list_root(enum kind kind, cl_uint room, void *list, cl_uint *count)
{
    if (list ? room == 0 : !count)
        return mock_refuse(CL_INVALID_VALUE);
    void *root = mock_root(kind);
    if (list)
        memcpy(list, &root, sizeof root);
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return list_root(PLATFORM, room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count)
{
    if (!mock_find(PLATFORM, platform))
        return mock_refuse_handle(PLATFORM);
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return mock_refuse(CL_DEVICE_NOT_FOUND);
    return list_root(DEVICE, room, devices, count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *code)
{
    (void)properties;
    if (count != 1 || !devices || (data && !notify))
        return mock_refuse_creation(CL_INVALID_VALUE, code);
    if (!mock_find(DEVICE, devices[0]))
        return mock_refuse_creation(CL_INVALID_DEVICE, code);
    return mock_create(CONTEXT, NULL, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    if (!mock_find(DEVICE, device))
        return mock_refuse_creation(CL_INVALID_DEVICE, code);
    if (properties)
        return mock_refuse_creation(CL_INVALID_QUEUE_PROPERTIES, code);
    return mock_create(QUEUE, context, code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    if (size == 0 || size > MOCK_LARGEST_BUFFER)
        return mock_refuse_creation(CL_INVALID_BUFFER_SIZE, code);
    if (!host != !(flags & CL_MEM_COPY_HOST_PTR))
        return mock_refuse_creation(CL_INVALID_HOST_PTR, code);
    struct object *buffer = mock_create(MEMORY, context, code);
    if (!buffer)
        return NULL;
    int saved = errno;
    buffer->bytes = calloc(1, size);
    errno = saved;
    buffer->size = size;
    buffer->flags = flags;
    if (host)
        memcpy(buffer->bytes, host, size);
    return (cl_mem)buffer;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code)
{
    (void)lengths;
    bool valid = count > 0 && strings;
    for (cl_uint i = 0; valid && i < count; i++)
        valid = strings[i] != NULL;
    return valid ? mock_create(PROGRAM, context, code) : mock_refuse_creation(CL_INVALID_VALUE, code);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *code)
{
    return il && size ? mock_create(PROGRAM, context, code) : mock_refuse_creation(CL_INVALID_VALUE, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                      void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    (void)options;
    if (!mock_find(PROGRAM, program))
        return mock_refuse_handle(PROGRAM);
    if (count != (devices ? 1 : 0))
        return mock_refuse(CL_INVALID_VALUE);
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    const struct object *parent = mock_find(PROGRAM, program);
    if (!parent || !name)
        return mock_refuse_creation(parent ? CL_INVALID_VALUE : CL_INVALID_PROGRAM, code);
    bool deadly = strcmp(name, "deadly") == 0;
    if (!deadly && strcmp(name, "twice") != 0)
        return mock_refuse_creation(CL_INVALID_KERNEL_NAME, code);
    struct object *kernel = mock_create(KERNEL, parent->context, code);
    if (kernel) {
        kernel->program = program;
        kernel->invocation.deadly = deadly;
    }
    return (cl_kernel)kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    struct object *object = mock_find(KERNEL, kernel);
    if (!object)
        return mock_refuse_handle(KERNEL);
    if (index > 1)
        return mock_refuse(CL_INVALID_ARG_INDEX);
    if (size != (index == 0 ? sizeof(cl_mem) : sizeof(cl_int)))
        return mock_refuse(CL_INVALID_ARG_SIZE);
    if (index == 0) {
        cl_mem buffer = value ? *(const cl_mem *)value : NULL;
        if (buffer && !mock_find(MEMORY, buffer))
            return mock_refuse_handle(MEMORY);
        object->invocation.buffer = buffer;
        object->invocation.pointer = NULL;
    } else if (value) {
        object->invocation.count = *(const cl_int *)value;
    } else {
        return mock_refuse(CL_INVALID_ARG_VALUE);
    }
    object->invocation.is_set[index] = true;
    return CL_SUCCESS;
}
