/* Memory objects. Device memory is taken at first use. Each buffer is a mapping of its own, followed by
 * slack, where an overrun is silent, and then by a guard, where it faults instead of harming the host. */
#include "simgpu.h"

#include <string.h>
#include <sys/mman.h>

#define SLACK ((size_t)4 << 20)
#define GUARD ((size_t)256 << 20)
#define HOST_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

struct memory {
    struct record record;
    cl_ulong serial;
    cl_uint references;
    struct memory *parent;
    size_t device_bytes;
    bool resident;
    bool bad_format;
    char *mapping;
    size_t mapping_size;
    /* The program's own, since PoCL was told CL_MEM_USE_HOST_PTR for the mapping. */
    cl_mem_flags host_flags;
};

static struct records objects;
static cl_ulong last_serial, resident_bytes;

static void on_destroyed(cl_mem handle, void *data)
{
    struct memory *memory = data;
    if (memory->mapping)
        munmap(memory->mapping, memory->mapping_size);
    pthread_mutex_lock(&state_lock);
    if (memory->resident)
        resident_bytes -= memory->device_bytes;
    records_remove(&objects, handle);
    pthread_mutex_unlock(&state_lock);
}

static cl_mem track(cl_mem handle, cl_mem parent, struct memory facts)
{
    if (!handle)
        return NULL;
    struct memory *memory = allocate(sizeof *memory);
    *memory = facts;
    memory->references = 1;
    if (!parent && !(facts.host_flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)))
        pocl.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof(size_t), &memory->device_bytes, NULL);
    pthread_mutex_lock(&state_lock);
    memory->serial = ++last_serial;
    memory->parent = records_find(&objects, parent);
    records_add(&objects, handle, &memory->record);
    pthread_mutex_unlock(&state_lock);
    pocl.clSetMemObjectDestructorCallback(handle, on_destroyed, memory);
    return handle;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code_out)
{
    if (size == 0 || size > device_largest_buffer())
        return refuse(code_out, CL_INVALID_BUFFER_SIZE);
    struct memory facts = {.host_flags = flags & HOST_FLAGS};
    if (flags & CL_MEM_USE_HOST_PTR)
        return track(pocl.clCreateBuffer(context, flags, size, host, code_out), NULL, facts);
    if (!host != !(flags & CL_MEM_COPY_HOST_PTR))
        return refuse(code_out, CL_INVALID_HOST_PTR);

    facts.mapping_size = size + SLACK + GUARD;
    facts.mapping =
        mmap(NULL, facts.mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (facts.mapping == MAP_FAILED)
        return refuse(code_out, CL_OUT_OF_HOST_MEMORY);
    cl_mem handle;
    if (mprotect(facts.mapping, size + SLACK, PROT_READ | PROT_WRITE) == 0) {
        if (host)
            memcpy(facts.mapping, host, size);
        flags = (flags & ~HOST_FLAGS) | CL_MEM_USE_HOST_PTR;
        handle = pocl.clCreateBuffer(context, flags, size, facts.mapping, code_out);
    } else {
        handle = refuse(code_out, CL_OUT_OF_HOST_MEMORY);
    }
    if (!handle)
        munmap(facts.mapping, facts.mapping_size);
    return track(handle, NULL, facts);
}

static cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, size_t size, void *host, cl_int *code_out)
{
    if (properties && properties[0])
        return refuse(code_out, CL_INVALID_PROPERTY);
    return create_buffer(context, flags, size, host, code_out);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *code_out)
{
    return track(pocl.clCreateSubBuffer(parent, flags, type, region, code_out), parent, (struct memory){0});
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *code_out)
{
    struct memory facts = {.host_flags = flags & HOST_FLAGS};
    if (!format || !shape || format->image_channel_order != CL_RGB) {
        cl_mem handle = pocl.clCreateImage(context, flags, format, shape, host, code_out);
        return track(handle, shape ? shape->buffer : NULL, facts);
    }
    /* NVIDIA objects to CL_RGB only at the launch, so any image will do in its place. */
    cl_image_format substitute = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc unpitched = *shape;
    unpitched.image_row_pitch = unpitched.image_slice_pitch = 0;
    facts.bad_format = true;
    return track(pocl.clCreateImage(context, flags & ~HOST_FLAGS, &substitute, &unpitched, NULL, code_out),
                 NULL, facts);
}

static cl_mem create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *shape, void *host, cl_int *code_out)
{
    if (properties && properties[0])
        return refuse(code_out, CL_INVALID_PROPERTY);
    return create_image(context, flags, format, shape, host, code_out);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row_pitch, void *host, cl_int *code_out)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
    return create_image(context, flags, format, &shape, host, code_out);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row_pitch, size_t slice_pitch,
                              void *host, cl_int *code_out)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, width, height, .image_depth = depth};
    shape.image_row_pitch = row_pitch;
    shape.image_slice_pitch = slice_pitch;
    return create_image(context, flags, format, &shape, host, code_out);
}

/* Returns false if the program holds no reference to handle. */
static bool count_reference(cl_mem handle, int change)
{
    pthread_mutex_lock(&state_lock);
    struct memory *memory = records_find(&objects, handle);
    bool held = memory && memory->references > 0;
    if (held)
        memory->references += change;
    pthread_mutex_unlock(&state_lock);
    return held;
}

static cl_int retain(cl_mem handle)
{
    return count_reference(handle, 1) ? pocl.clRetainMemObject(handle) : CL_INVALID_MEM_OBJECT;
}

static cl_int release(cl_mem handle)
{
    return count_reference(handle, -1) ? pocl.clReleaseMemObject(handle) : CL_INVALID_MEM_OBJECT;
}

/* A copy of the record of handle, or with whole of the buffer that it is part of; zeroes if unknown. */
static struct memory facts_of(cl_mem handle, bool whole)
{
    pthread_mutex_lock(&state_lock);
    const struct memory *memory = records_find(&objects, handle);
    while (whole && memory && memory->parent)
        memory = memory->parent;
    struct memory facts = memory ? *memory : (struct memory){0};
    pthread_mutex_unlock(&state_lock);
    return facts;
}

static cl_int get_info(cl_mem handle, cl_mem_info name, size_t size, void *value, size_t *size_out)
{
    struct memory whole = facts_of(handle, true);
    if (!whole.serial)
        return CL_INVALID_MEM_OBJECT;
    if (name == CL_MEM_REFERENCE_COUNT)
        return ANSWER(cl_uint, facts_of(handle, false).references);
    if (whole.mapping && name == CL_MEM_HOST_PTR)
        return ANSWER(void *, NULL);
    if (whole.mapping && name == CL_MEM_FLAGS) {
        cl_mem_flags flags = 0;
        pocl.clGetMemObjectInfo(handle, name, sizeof flags, &flags, NULL);
        return ANSWER(cl_mem_flags, (flags & ~HOST_FLAGS) | whole.host_flags);
    }
    return pocl.clGetMemObjectInfo(handle, name, size, value, size_out);
}

cl_ulong memory_serial(cl_mem handle)
{
    struct memory facts = facts_of(handle, false);
    return facts.references ? facts.serial : 0;
}

bool memory_has_bad_format(cl_mem handle)
{
    return facts_of(handle, false).bad_format;
}

cl_int memory_make_resident(cl_mem handle)
{
    pthread_mutex_lock(&state_lock);
    struct memory *memory = records_find(&objects, handle);
    while (memory && memory->parent)
        memory = memory->parent;
    if (memory && !memory->resident && resident_bytes + memory->device_bytes <= settings.memory) {
        memory->resident = true;
        resident_bytes += memory->device_bytes;
    }
    cl_int code = CL_INVALID_MEM_OBJECT;
    if (memory)
        code = memory->resident ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    pthread_mutex_unlock(&state_lock);
    return code;
}

void memory_install(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clRetainMemObject = retain;
    table->clReleaseMemObject = release;
    table->clGetMemObjectInfo = get_info;
}
