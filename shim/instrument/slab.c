#include "instrument/slab.h"

#include "common/heap.h"

enum { SLAB_BYTES = 256 << 10, LEAST_SINK_BYTES = 4096, ALIGNMENT = 128, MOST_BYTES = 256 << 20 };

struct slab {
    struct queue *queue; /* pinned */
    cl_mem buffer;
    char *host;
    /* NVIDIA's reads block unless they go to pinned memory, so for a GPU `host` is a mapping of this. */
    cl_mem pinned;
    cl_command_queue mapper;
    size_t size, sink, used;
    unsigned users;
    bool written;
    struct slab *next;
};

static struct lock lock;
static struct slab *slabs;
static atomic_size_t total_bytes;

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void destroy(struct slab *slab)
{
    const struct driver *driver = slab->queue->object.context->driver;
    if (slab->pinned && slab->host)
        driver->clEnqueueUnmapMemObject(slab->mapper, slab->pinned, slab->host, 0, NULL, NULL);
    else
        heap_free(slab->host);
    if (slab->pinned)
        driver->clReleaseMemObject(slab->pinned);
    if (slab->mapper)
        driver->clReleaseCommandQueue(slab->mapper);
    if (slab->buffer)
        driver->clReleaseMemObject(slab->buffer);
    total_bytes -= slab->size;
    object_unpin(&slab->queue->object);
    heap_free(slab);
}

/* The map is made on a queue of its own, where it waits for none of the program's commands. */
static char *map_pinned(struct slab *slab, const struct driver *driver, cl_context context)
{
    slab->mapper = driver->clCreateCommandQueue(context, slab->queue->device_handle, 0, NULL);
    slab->pinned = driver->clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, slab->size, NULL, NULL);
    char *host =
        slab->mapper && slab->pinned
            ? driver->clEnqueueMapBuffer(slab->mapper, slab->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         slab->size, 0, NULL, NULL, NULL)
            : NULL;
    return host ? memset(host, 0, slab->size) : NULL;
}

static struct slab *create(struct queue *queue, size_t bytes, size_t sink)
{
    const struct driver *driver = queue->object.context->driver;
    cl_context context = queue->object.context->object.handle;
    struct slab *slab = total_bytes < MOST_BYTES ? heap_alloc(sizeof *slab) : NULL;
    if (!slab)
        return NULL;
    object_pin(&queue->object);
    *slab = (struct slab){
        .queue = queue, .size = sink + (bytes > SLAB_BYTES ? bytes : SLAB_BYTES), .sink = sink, .used = sink};
    total_bytes += slab->size;
    slab->host = queue->device->is_cpu ? heap_alloc(slab->size) : map_pinned(slab, driver, context);
    if (slab->host)
        slab->buffer = driver->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, slab->size, slab->host, NULL);
    if (slab->buffer)
        return slab;
    destroy(slab);
    return NULL;
}

static struct slab_room cut(struct slab *slab, size_t bytes)
{
    struct slab_room room = {slab, slab->buffer, slab->used, slab->host + slab->used};
    slab->used += bytes;
    slab->users++;
    return room;
}

bool slab_reserve(struct queue *queue, size_t bytes, size_t sink_bytes, struct slab_room *room)
{
    bytes = aligned(bytes);
    lock_take(&lock);
    struct slab *slab = slabs;
    while (slab && (slab->queue != queue || slab->sink < sink_bytes || slab->size - slab->used < bytes))
        slab = slab->next;
    if (slab)
        *room = cut(slab, bytes);
    lock_drop(&lock);
    if (slab)
        return true;

    slab = create(queue, bytes, sink_bytes > LEAST_SINK_BYTES ? aligned(sink_bytes) : LEAST_SINK_BYTES);
    if (!slab)
        return false;
    *room = cut(slab, bytes);
    lock_take(&lock);
    slab->next = slabs;
    slabs = slab;
    lock_drop(&lock);
    return true;
}

void slab_give_back(const struct slab_room *room, bool written)
{
    struct slab *slab = room->slab;
    lock_take(&lock);
    slab->written |= written;
    if (--slab->users == 0 && !slab->written)
        slab->used = slab->sink;
    lock_drop(&lock);
}

/* An idle slab has a used part only if something was written there. */
static bool is_spent(const struct slab *slab)
{
    return !slab->users && (slab->queue->object.references == 0 || slab->used - slab->sink > SLAB_BYTES / 2);
}

void slab_sweep(void)
{
    struct slab *spent = NULL;
    lock_take(&lock);
    for (struct slab **link = &slabs, *slab; (slab = *link);) {
        if (is_spent(slab)) {
            *link = slab->next;
            slab->next = spent;
            spent = slab;
        } else {
            link = &slab->next;
        }
    }
    lock_drop(&lock);
    for (struct slab *next; spent; spent = next) {
        next = spent->next;
        destroy(spent);
    }
}
