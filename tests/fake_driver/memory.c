#include "memory.h"

#include "device.h"

#include <sys/mman.h>

/* Unless the personality is immediate, each buffer is a mapping of its own. It is followed by slack, where an
 * overrun is silent, and then by a guard, where it faults instead of harming the host. */
#define GUARD ((size_t)256 << 20)

/* From cl_ext_buffer_device_address, which older headers lack. */
enum { MEM_DEVICE_PRIVATE_ADDRESS = 0x5000, MEM_DEVICE_ADDRESS = 0x5001 };

static _Atomic cl_ulong resident_bytes;

char *memory_allocate_bytes(size_t size)
{
    if (personality.immediate)
        return allocate(size);
    size_t usable = size + settings.slack;
    char *bytes = mmap(NULL, usable + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    if (mprotect(bytes, usable, PROT_READ | PROT_WRITE) == 0 &&
        (!personality.memory_skips_fork || madvise(bytes, usable + GUARD, MADV_DONTFORK) == 0))
        return bytes;
    munmap(bytes, usable + GUARD);
    return NULL;
}

void memory_free_bytes(char *bytes, size_t size)
{
    if (personality.immediate)
        free(bytes);
    else
        munmap(bytes, size + settings.slack + GUARD);
}

bool memory_take(size_t size)
{
    bool fits = atomic_fetch_add(&resident_bytes, size) + size <= settings.memory;
    if (!fits)
        memory_give_back(size);
    return fits;
}

void memory_give_back(size_t size)
{
    atomic_fetch_sub(&resident_bytes, size);
}

static void destroy(void *self)
{
    cl_mem memory = self;
    if (memory->owns_bytes)
        memory_free_bytes(memory->bytes, memory->size);
    if (memory->resident)
        memory_give_back(memory->size);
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
    if (!memory_take(memory->size))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (atomic_exchange(&memory->resident, true))
        memory_give_back(memory->size);
    return CL_SUCCESS;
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
    char *bytes = owns_bytes ? memory_allocate_bytes(size) : host;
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
        memory_free_bytes(bytes, size);
    }
    return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *code_out)
{
    bool has_address = false;
    for (; properties && properties[0]; properties += 2) {
        if (properties[0] != MEM_DEVICE_PRIVATE_ADDRESS ||
            !device_has_extension("cl_ext_buffer_device_address"))
            return refuse_creation(code_out, CL_INVALID_PROPERTY);
        has_address = properties[1];
    }
    cl_mem buffer = clCreateBuffer(context, flags, size, host, code_out);
    if (buffer)
        buffer->has_address = has_address;
    return buffer;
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
    case MEM_DEVICE_ADDRESS:
        return memory->has_address ? ANSWER(cl_ulong, (uintptr_t)memory->bytes) : CL_INVALID_OPERATION;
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
