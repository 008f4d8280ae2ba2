#include "memory.h"

#include "device.h"

#include <sys/mman.h>

/* With PoCL each buffer is a mapping of its own, followed by slack, where an overrun is silent, and then by
 * a guard, where it faults instead of harming the host. */
#define SLACK ((size_t)4 << 20)
#define GUARD ((size_t)256 << 20)

static _Atomic cl_ulong resident_bytes;

static char *allocate_bytes(size_t size)
{
    if (!pocl_device)
        return allocate(size);
    char *bytes =
        mmap(NULL, size + SLACK + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    if (mprotect(bytes, size + SLACK, PROT_READ | PROT_WRITE) == 0)
        return bytes;
    munmap(bytes, size + SLACK + GUARD);
    return NULL;
}

static void free_bytes(char *bytes, size_t size)
{
    if (pocl_device)
        munmap(bytes, size + SLACK + GUARD);
    else
        free(bytes);
}

static void destroy(void *self)
{
    cl_mem memory = self;
    if (memory->owns_bytes)
        free_bytes(memory->bytes, memory->size);
    if (memory->resident)
        resident_bytes -= memory->size;
}

cl_mem memory_wrap(void *parent, void *made, cl_mem_flags flags, size_t size, cl_int *code_out)
{
    cl_mem memory = object_wrap(MEMORY, sizeof *memory, parent, made, code_out);
    if (memory) {
        memory->base.destroy = destroy;
        memory->flags = flags;
        memory->size = size;
    }
    return memory;
}

cl_mem memory_parent(cl_mem memory)
{
    return memory->base.parent == memory->base.context ? NULL : memory->base.parent;
}

static cl_mem whole_of(cl_mem memory)
{
    while (memory_parent(memory))
        memory = memory_parent(memory);
    return memory;
}

cl_int memory_make_resident(cl_mem memory)
{
    REQUIRE(MEMORY, memory);
    memory = whole_of(memory);
    if (personality.immediate || memory->resident ||
        memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
        return CL_SUCCESS;
    bool fits = atomic_fetch_add(&resident_bytes, memory->size) + memory->size <= settings.memory;
    if (!fits || atomic_exchange(&memory->resident, true))
        resident_bytes -= memory->size;
    return fits ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code_out)
{
    REQUIRE_TO_CREATE(CONTEXT, context);
    if (size == 0 || size > device_largest_buffer())
        return refuse_creation(code_out, CL_INVALID_BUFFER_SIZE);
    if (!host != !(flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)))
        return refuse_creation(code_out, CL_INVALID_HOST_PTR);
    if (personality.runs_nothing)
        return memory_wrap(context, NULL, flags, size, code_out);

    bool owns_bytes = !(flags & CL_MEM_USE_HOST_PTR);
    char *bytes = owns_bytes ? allocate_bytes(size) : host;
    if (!bytes)
        return refuse_creation(code_out, CL_OUT_OF_HOST_MEMORY);
    if (owns_bytes && host)
        memcpy(bytes, host, size);
    cl_mem_flags inner_flags = owns_bytes ? (flags & ~MEMORY_HOST_FLAGS) | CL_MEM_USE_HOST_PTR : flags;
    void *made = POCL_CREATE(clCreateBuffer(inner(context), inner_flags, size, bytes, code_out));
    cl_mem buffer = memory_wrap(context, made, flags, size, code_out);
    if (buffer) {
        buffer->bytes = bytes;
        buffer->owns_bytes = owns_bytes;
    } else if (owns_bytes) {
        free_bytes(bytes, size);
    }
    return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *code_out)
{
    if (properties && properties[0])
        return refuse_creation(code_out, CL_INVALID_PROPERTY);
    return clCreateBuffer(context, flags, size, host, code_out);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *code_out)
{
    REQUIRE_TO_CREATE(MEMORY, parent);
    const cl_buffer_region *region = info;
    if (!region || !pocl_device)
        return refuse_creation(code_out, region ? CL_INVALID_OPERATION : CL_INVALID_VALUE);
    void *made = pocl.clCreateSubBuffer(inner(parent), flags, type, region, code_out);
    return memory_wrap(parent, made, flags, region->size, code_out);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, REPLY)
{
    REQUIRE(MEMORY, memory);
    cl_mem whole = whole_of(memory);
    cl_mem_flags flags = memory->flags;
    switch (name) {
    case CL_MEM_REFERENCE_COUNT:
        return ANSWER(cl_uint, memory->base.references);
    case CL_MEM_CONTEXT:
        return ANSWER(cl_context, memory->base.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return ANSWER(cl_mem, memory_parent(memory));
    case CL_MEM_SIZE:
        return ANSWER(size_t, memory->size);
    case CL_MEM_FLAGS:
        /* PoCL knows the inherited flags, but was told CL_MEM_USE_HOST_PTR for the driver's own bytes. */
        if (pocl_device)
            pocl.clGetMemObjectInfo(inner(memory), name, sizeof flags, &flags, NULL);
        return ANSWER(cl_mem_flags, (flags & ~MEMORY_HOST_FLAGS) | (whole->flags & MEMORY_HOST_FLAGS));
    default:
        if (name == CL_MEM_HOST_PTR && whole->owns_bytes)
            return ANSWER(void *, NULL);
        if (name == CL_MEM_TYPE && !pocl_device)
            return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
        return POCL_ANSWER(clGetMemObjectInfo(inner(memory), name, size, value, size_out));
    }
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void (*function)(cl_mem, void *), void *data)
{
    return object_add_destructor(MEMORY, memory, (void (*)(void *, void *))function, data);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    return object_is(CONTEXT, context) ? POCL_CREATE(clSVMAlloc(inner(context), flags, size, alignment))
                                       : NULL;
}

void clSVMFree(cl_context context, void *pointer)
{
    if (pocl_device && object_is(CONTEXT, context))
        pocl.clSVMFree(inner(context), pointer);
}
