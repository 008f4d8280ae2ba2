#include "instrument/buffer_bitmaps.h"

#include "base/turn.h"
#include "common/clock.h"
#include "instrument/shadow_memory.h"

#define PATIENCE (10000 * MILLISECOND)

/* A twin may touch the word behind that of an access. */
enum { PADDING = 64 };
/* The shape of __clb_note_transfer's launch. A CPU's driver compiles it again for each size of group. */
enum { CPU_ITEMS = 16, CPU_BYTES_EACH = 4096, GPU_ITEMS = 1 << 15, GPU_BYTES_EACH = 32 };

static const char failed[] = "the driver refused a command that notes which bytes of its buffers are written";

/* Held from taking a buffer's pending transfers until their event is in its bitmap. */
static struct turn turn;

struct update {
    const struct driver *driver;
    const struct queue *queue;
    cl_program program;
    cl_kernel kernel; /* made on first use */
};

static void follow(const struct update *update, struct bitmap *bitmap, cl_event event)
{
    if (bitmap->updated)
        update->driver->clReleaseEvent(bitmap->updated);
    bitmap->updated = event;
}

/* Two devices that each set some bits of one bitmap would lose those of the other. */
static const char *create(const struct update *update, struct buffer_contents *contents)
{
    struct bitmap *bitmap = &contents->bitmap;
    const struct queue *queue = update->queue;
    if (bitmap->buffer)
        return bitmap->device == queue->device_handle ? NULL
                                                      : "one of its buffers is used on several devices";
    uint64_t bytes = CLB_SHADOW_BYTES(contents->size, 3, 1) + PADDING;
    cl_mem buffer = shadow_memory_create(contents->context, queue->device, bytes);
    *bitmap = (struct bitmap){buffer, bytes, queue->device_handle};
    cl_event cleared;
    if (!buffer || update->driver->clEnqueueFillBuffer(queue->object.handle, buffer, &(cl_ulong2){{0}},
                                                       sizeof(cl_ulong2), 0, bytes, 0, NULL, &cleared))
        return "the device has no room to note which bytes of its buffers are written";
    bitmap->updated = cleared;
    return NULL;
}

static cl_int set_side(const struct update *update, cl_uint first, const struct bitmap *bitmap,
                       const struct region *region)
{
    cl_ulong numbers[] = {region->start, region->row_step, region->slice_step};
    cl_int code = update->driver->clSetKernelArg(update->kernel, first, sizeof(cl_mem),
                                                 bitmap ? &bitmap->buffer : NULL);
    for (cl_uint i = 0; !code && i < COUNT_OF(numbers); i++)
        code = update->driver->clSetKernelArg(update->kernel, first + 1 + i, sizeof *numbers, &numbers[i]);
    return code;
}

static bool launch(struct update *update, struct bitmap *to, const struct bitmap *from,
                   const struct pending_transfer *transfer)
{
    const struct driver *driver = update->driver;
    bool is_cpu = update->queue->device->is_cpu;
    cl_int code = CL_SUCCESS;
    if (!update->kernel)
        update->kernel = driver->clCreateKernel(update->program, "__clb_note_transfer", &code);
    code = code ? code : set_side(update, 0, to, &transfer->to);
    code = code ? code : set_side(update, 4, from, &transfer->from);
    cl_ulong shape[] = {transfer->to.width, transfer->to.rows, transfer->to.slices,
                        is_cpu ? CPU_BYTES_EACH : GPU_BYTES_EACH};
    for (cl_uint i = 0; !code && i < COUNT_OF(shape); i++)
        code = driver->clSetKernelArg(update->kernel, 8 + i, sizeof *shape, &shape[i]);
    cl_event waits[2], done;
    cl_uint count = 0;
    if (to->updated)
        waits[count++] = to->updated;
    if (from && from->updated)
        waits[count++] = from->updated;
    size_t items = is_cpu ? CPU_ITEMS : GPU_ITEMS, group = 1;
    if (code || driver->clEnqueueNDRangeKernel(update->queue->object.handle, update->kernel, 1, NULL, &items,
                                               is_cpu ? &group : NULL, count, count ? waits : NULL, &done))
        return false;
    follow(update, to, done);
    return true;
}

static const char *bring_up_to_date(struct update *update, struct buffer_contents *contents);

/* NULL if all that a copy brought has to count as written. With several queues, the kernels that wrote its
 * source may not have run yet. */
static const struct bitmap *source_of(struct update *update, const struct pending_transfer *transfer)
{
    struct buffer_contents *source = transfer->source;
    if (!source || contents_is_complete(source) ||
        (source->was_launched && context_is_concurrent(source->context)))
        return NULL;
    const char *why = bring_up_to_date(update, source);
    if (why)
        contents_complete(source, why);
    return why ? NULL : &source->bitmap;
}

static const char *bring_up_to_date(struct update *update, struct buffer_contents *contents)
{
    const char *why = create(update, contents);
    struct pending_transfer *pending = contents_take_pending(contents);
    for (const struct pending_transfer *one = pending; !why && one; one = one->next)
        why = launch(update, &contents->bitmap, source_of(update, one), one) ? NULL : failed;
    contents_free_pending(pending);
    return why;
}

static const char *have_launch_wait(const struct update *update, struct bitmap *bitmap, struct strbuf *waits)
{
    const struct driver *driver = update->driver;
    cl_int status = CL_QUEUED;
    if (driver->clGetEventInfo(bitmap->updated, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                               NULL) ||
        status < CL_COMPLETE)
        return failed;
    if (status == CL_COMPLETE) {
        follow(update, bitmap, NULL);
        return NULL;
    }
    /* A launch on another queue may come to wait for it too. */
    if (driver->clFlush(update->queue->object.handle) || driver->clRetainEvent(bitmap->updated))
        return failed;
    strbuf_append(waits, (const char *)&bitmap->updated, sizeof(cl_event));
    return NULL;
}

const char *buffer_bitmaps_prepare(struct buffer_contents *contents, const struct shadow_binding *binding)
{
    struct update update = {contents->context->driver, binding->launch->queue,
                            binding->checked->twin->program};
    uint64_t number = turn_take(&turn, PATIENCE);
    const char *why = bring_up_to_date(&update, contents);
    if (!why && contents->bitmap.updated)
        why = have_launch_wait(&update, &contents->bitmap, binding->waits);
    if (why)
        contents_complete(contents, why);
    contents->was_launched = true;
    turn_give_back(&turn, number);
    if (update.kernel)
        update.driver->clReleaseKernel(update.kernel);
    return why;
}
