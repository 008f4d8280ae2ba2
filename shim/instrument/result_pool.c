#include "instrument/result_pool.h"

#include "common/heap.h"

enum {
    BUFFER_BYTES = 256 << 10,
    LEAST_SINK_BYTES = 4096,
    ALIGNMENT = 128,
    MOST_BYTES = 256 << 20,
    PAGE_BYTES = 4096
};

struct result_buffer {
    struct queue *queue; /* pinned */
    cl_mem buffer;
    char *host;
    /* NVIDIA's reads block unless they go to pinned memory, so for a GPU `host` is a mapping of this. */
    cl_mem pinned;
    cl_mem mirror; /* the same, or for a CPU a buffer over `host`; NULL if the device cannot write there */
    void *block;   /* that `host` lies in, unless it is pinned */
    cl_command_queue mapper;
    size_t size, sink, used;
    unsigned users;
    bool written;
    struct result_buffer *next;
};

static struct lock lock;
static struct result_buffer *buffers;
static atomic_size_t total_bytes;

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void destroy(struct result_buffer *owner)
{
    const struct driver *driver = owner->queue->object.context->driver;
    if (owner->pinned && owner->host)
        driver->clEnqueueUnmapMemObject(owner->mapper, owner->pinned, owner->host, 0, NULL, NULL);
    if (owner->mirror && owner->mirror != owner->pinned)
        driver->clReleaseMemObject(owner->mirror);
    heap_free(owner->block);
    if (owner->pinned)
        driver->clReleaseMemObject(owner->pinned);
    if (owner->mapper)
        driver->clReleaseCommandQueue(owner->mapper);
    if (owner->buffer)
        driver->clReleaseMemObject(owner->buffer);
    total_bytes -= owner->size;
    object_unpin(&owner->queue->object);
    heap_free(owner);
}

/* With NVIDIA's extension. A buffer with CL_MEM_ALLOC_HOST_PTR would be moved to the device for a kernel. */
static cl_mem create_on_host(const struct result_buffer *owner, const struct driver *driver,
                             cl_context context)
{
    enum { MEM_LOCATION_HOST_NV = 1 };
    cl_mem (*create_buffer)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *) =
        owner->queue->device->is_nvidia ? driver->clGetExtensionFunctionAddressForPlatform(
                                              owner->queue->device->platform, "clCreateBufferNV")
                                        : NULL;
    return create_buffer
               ? create_buffer(context, CL_MEM_READ_WRITE, MEM_LOCATION_HOST_NV, owner->size, NULL, NULL)
               : NULL;
}

/* The map is made on a queue of its own, where it waits for none of the program's commands. */
static char *map_pinned(struct result_buffer *owner, const struct driver *driver, cl_context context)
{
    owner->mapper = driver->clCreateCommandQueue(context, owner->queue->device_handle, 0, NULL);
    owner->mirror = create_on_host(owner, driver, context);
    owner->pinned = owner->mirror
                        ? owner->mirror
                        : driver->clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, owner->size, NULL, NULL);
    char *host =
        owner->mapper && owner->pinned
            ? driver->clEnqueueMapBuffer(owner->mapper, owner->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         owner->size, 0, NULL, NULL, NULL)
            : NULL;
    return host ? memset(host, 0, owner->size) : NULL;
}

static char *allocate_for_cpu(struct result_buffer *owner, const struct driver *driver, cl_context context)
{
    owner->block = heap_alloc(owner->size + PAGE_BYTES);
    char *host = owner->block ? (char *)owner->block + (-(uintptr_t)owner->block & (PAGE_BYTES - 1)) : NULL;
    if (host && owner->queue->device->traits->uses_host_pointers)
        owner->mirror = driver->clCreateBuffer(context, CL_MEM_USE_HOST_PTR, owner->size, host, NULL);
    return host;
}

static struct result_buffer *create(struct queue *queue, size_t bytes, size_t sink)
{
    const struct driver *driver = queue->object.context->driver;
    cl_context context = queue->object.context->object.handle;
    struct result_buffer *owner = total_bytes < MOST_BYTES ? heap_alloc(sizeof *owner) : NULL;
    if (!owner)
        return NULL;
    object_pin(&queue->object);
    *owner = (struct result_buffer){.queue = queue,
                                    .size = sink + (bytes > BUFFER_BYTES ? bytes : BUFFER_BYTES),
                                    .sink = sink,
                                    .used = sink};
    total_bytes += owner->size;
    owner->host =
        queue->device->is_cpu ? allocate_for_cpu(owner, driver, context) : map_pinned(owner, driver, context);
    if (owner->host)
        owner->buffer = driver->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, owner->size, owner->host, NULL);
    if (owner->buffer)
        return owner;
    destroy(owner);
    return NULL;
}

static struct result_space cut(struct result_buffer *owner, size_t bytes)
{
    struct result_space space = {owner, owner->buffer, owner->mirror, owner->used, owner->host + owner->used};
    owner->used += bytes;
    owner->users++;
    return space;
}

bool result_pool_reserve(struct queue *queue, size_t bytes, size_t sink_bytes, struct result_space *space)
{
    bytes = aligned(bytes);
    lock_take(&lock);
    struct result_buffer *owner = buffers;
    while (owner && (owner->queue != queue || owner->sink < sink_bytes || owner->size - owner->used < bytes))
        owner = owner->next;
    if (owner)
        *space = cut(owner, bytes);
    lock_drop(&lock);
    if (owner)
        return true;

    owner = create(queue, bytes, sink_bytes > LEAST_SINK_BYTES ? aligned(sink_bytes) : LEAST_SINK_BYTES);
    if (!owner)
        return false;
    *space = cut(owner, bytes);
    lock_take(&lock);
    owner->next = buffers;
    buffers = owner;
    lock_drop(&lock);
    return true;
}

void result_pool_give_back(const struct result_space *space, bool written)
{
    struct result_buffer *owner = space->owner;
    lock_take(&lock);
    owner->written |= written;
    if (--owner->users == 0 && !owner->written)
        owner->used = owner->sink;
    lock_drop(&lock);
}

/* An idle buffer has a used part only if something was written there. */
static bool is_spent(const struct result_buffer *owner)
{
    return !owner->users &&
           (owner->queue->object.references == 0 || owner->used - owner->sink > BUFFER_BYTES / 2);
}

void result_pool_sweep(void)
{
    struct result_buffer *spent = NULL;
    lock_take(&lock);
    for (struct result_buffer **link = &buffers, *owner; (owner = *link);) {
        if (is_spent(owner)) {
            *link = owner->next;
            owner->next = spent;
            spent = owner;
        } else {
            link = &owner->next;
        }
    }
    lock_drop(&lock);
    for (struct result_buffer *next; spent; spent = next) {
        next = spent->next;
        destroy(spent);
    }
}
