#include "capture/fetch.h"

#include "base/thread.h"
#include "common/cl_names.h"
#include "common/clock.h"
#include "common/heap.h"
#include "common/options.h"

enum { BLOCK = 16 * 1024 * 1024, EARLY_SECONDS = 5 };

/* A part of an object that fits the block. A buffer counts as one row of one-byte pixels. */
struct piece {
    size_t origin[3], region[3], bytes;
};

void fetch_open(struct fetcher *fetcher, const struct launch *launch, cl_uint wait_count,
                const cl_event *wait_list)
{
    const struct context *context = launch->queue->object.context;
    *fetcher = (struct fetcher){launch, context->driver, launch->queue->object.handle, wait_count, wait_list};
    fetcher->block = heap_alloc(BLOCK);
    if (launch->blocked)
        fetcher->early = "the launch waits for a user event that was not set yet";
    else if (thread_state.in_callback)
        fetcher->early = "the launch was made in a callback, which must not wait";
    else
        return;
    fetcher->queue =
        context->driver->clCreateCommandQueue(context->object.handle, launch->queue->device_handle, 0, NULL);
    fetcher->wait_count = 0;
    fetcher->wait_list = NULL;
}

void fetch_close(struct fetcher *fetcher)
{
    /* The driver may yet write to the block, and releasing a busy queue may wait for it. */
    if (fetcher->stuck)
        return;
    if (fetcher->staging)
        fetcher->driver->clReleaseMemObject(fetcher->staging);
    if (fetcher->early && fetcher->queue)
        fetcher->driver->clReleaseCommandQueue(fetcher->queue);
    heap_free(fetcher->block);
}

/* Asks instead of blocking: a command in front may be waiting for this very thread. */
static cl_int await(struct fetcher *fetcher, cl_event event)
{
    const struct driver *driver = fetcher->driver;
    uint64_t began = clock_now(), patience = fetcher->early ? EARLY_SECONDS * SECOND : options.hang;
    cl_int status = CL_QUEUED, code = driver->clFlush(fetcher->queue);
    while (!code && status > CL_COMPLETE && !fetcher->stuck) {
        code = driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (!code && status > CL_COMPLETE) {
            clock_sleep(MILLISECOND / 5);
            fetcher->stuck = patience && clock_now() - began > patience;
        }
    }
    if (fetcher->stuck)
        fetcher->failure = phrase_printf("the commands in front of the read had not finished after %s",
                                         phrase_seconds(patience).string);
    else if (!code)
        code = status ? status : driver->clWaitForEvents(1, &event);
    driver->clReleaseEvent(event);
    return code;
}

static cl_int read_allocation(struct fetcher *fetcher, const struct memory *memory, const struct piece *piece,
                              cl_event *event)
{
    const struct driver *driver = fetcher->driver;
    /* Intel's function for USM takes the same parameters. */
    __typeof__(clEnqueueSVMMemcpy) *copy = driver->clEnqueueSVMMemcpy;
    if (strcmp(memory->object.call, "clSVMAlloc") != 0)
        copy = driver->clGetExtensionFunctionAddressForPlatform(fetcher->launch->queue->device->platform,
                                                                "clEnqueueMemcpyINTEL");
    return copy ? copy(fetcher->queue, CL_FALSE, fetcher->block,
                       (const char *)memory->object.handle + piece->origin[0], piece->bytes,
                       fetcher->wait_count, fetcher->wait_list, event)
                : CL_INVALID_OPERATION;
}

/* For an object that the host may not read. */
static cl_int read_through_staging(struct fetcher *fetcher, const struct memory *memory,
                                   const struct piece *piece, cl_event *event)
{
    const struct driver *driver = fetcher->driver;
    cl_int code = CL_SUCCESS;
    if (!fetcher->staging)
        fetcher->staging = driver->clCreateBuffer(fetcher->launch->queue->object.context->object.handle,
                                                  CL_MEM_READ_WRITE, BLOCK, NULL, &code);
    if (code)
        return code;
    cl_event copied;
    if (memory->object.kind == KIND_IMAGE)
        code = driver->clEnqueueCopyImageToBuffer(fetcher->queue, memory->object.handle, fetcher->staging,
                                                  piece->origin, piece->region, 0, fetcher->wait_count,
                                                  fetcher->wait_list, &copied);
    else
        code = driver->clEnqueueCopyBuffer(fetcher->queue, memory->object.handle, fetcher->staging,
                                           piece->origin[0], 0, piece->bytes, fetcher->wait_count,
                                           fetcher->wait_list, &copied);
    if (code)
        return code;
    code = driver->clEnqueueReadBuffer(fetcher->queue, fetcher->staging, CL_FALSE, 0, piece->bytes,
                                       fetcher->block, 1, &copied, event);
    driver->clReleaseEvent(copied);
    return code;
}

static cl_int start_read(struct fetcher *fetcher, const struct memory *memory, const struct piece *piece,
                         cl_event *event)
{
    const struct driver *driver = fetcher->driver;
    if (memory->object.kind == KIND_ALLOCATION)
        return read_allocation(fetcher, memory, piece, event);
    if ((memory->flags | memory->root->flags) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        return read_through_staging(fetcher, memory, piece, event);
    if (memory->object.kind == KIND_IMAGE)
        return driver->clEnqueueReadImage(fetcher->queue, memory->object.handle, CL_FALSE, piece->origin,
                                          piece->region, 0, 0, fetcher->block, fetcher->wait_count,
                                          fetcher->wait_list, event);
    return driver->clEnqueueReadBuffer(fetcher->queue, memory->object.handle, CL_FALSE, piece->origin[0],
                                       piece->bytes, fetcher->block, fetcher->wait_count, fetcher->wait_list,
                                       event);
}

static const char *read_piece(struct fetcher *fetcher, const struct memory *memory, const struct piece *piece)
{
    cl_event event;
    cl_int code = start_read(fetcher, memory, piece, &event);
    if (!code)
        code = await(fetcher, event);
    if (code)
        fetcher->failure = phrase_printf("the driver answered %s", names_error(code).string);
    return code || fetcher->stuck ? fetcher->failure.string : NULL;
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* The piece that starts at this pixel: whole rows of one slice, or else a part of one row. */
static struct piece piece_at(const struct image_shape *shape, uint64_t pixel)
{
    size_t width = shape->extent[0], height = shape->extent[1], room = BLOCK / shape->pixel_bytes;
    struct piece piece = {{pixel % width, pixel / width % height, pixel / width / height}, {0, 1, 1}};
    piece.region[0] = least(width - piece.origin[0], room);
    if (piece.region[0] == width)
        piece.region[1] = least(height - piece.origin[1], room / width);
    piece.bytes = piece.region[0] * piece.region[1] * shape->pixel_bytes;
    return piece;
}

const char *fetch_contents(struct fetcher *fetcher, const struct memory *memory, fetch_sink sink,
                           void *closure)
{
    if (fetcher->stuck)
        return fetcher->failure.string;
    if (!fetcher->block || !fetcher->queue)
        return "there was no memory or queue to read it with";
    struct image_shape shape = {.extent = {memory->size, 1, 1}, .pixel_bytes = 1};
    if (memory->object.kind == KIND_IMAGE)
        shape = memory->image->shape;
    const char *failure = NULL;
    uint64_t pixels = (uint64_t)shape.extent[0] * shape.extent[1] * shape.extent[2];
    for (uint64_t pixel = 0; pixel < pixels && !failure;) {
        struct piece piece = piece_at(&shape, pixel);
        size_t row = piece.region[0] * shape.pixel_bytes;
        failure = read_piece(fetcher, memory, &piece);
        for (size_t at = 0; at < piece.bytes && !failure; at += row, pixel += piece.region[0])
            failure = sink(closure, pixel * shape.pixel_bytes, fetcher->block + at, row);
    }
    return failure;
}
