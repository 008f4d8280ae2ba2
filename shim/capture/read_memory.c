#include "capture/read_memory.h"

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

void read_memory_begin(struct memory_reader *reader, const struct launch *launch, cl_uint wait_count,
                       const cl_event *wait_list)
{
    const struct context *context = launch->queue->object.context;
    *reader =
        (struct memory_reader){launch, context->driver, launch->queue->object.handle, wait_count, wait_list};
    reader->block = heap_alloc(BLOCK);
    if (launch->blocked)
        reader->early = "the launch waits for a user event that was not set yet";
    else if (thread_state.in_callback)
        reader->early = "the launch was made in a callback, which must not wait";
    else
        return;
    reader->queue =
        context->driver->clCreateCommandQueue(context->object.handle, launch->queue->device_handle, 0, NULL);
    reader->wait_count = 0;
    reader->wait_list = NULL;
}

void read_memory_end(struct memory_reader *reader)
{
    /* The driver may yet write to the block, and releasing a busy queue may wait for it. */
    if (reader->stuck)
        return;
    if (reader->staging)
        reader->driver->clReleaseMemObject(reader->staging);
    if (reader->early && reader->queue)
        reader->driver->clReleaseCommandQueue(reader->queue);
    heap_free(reader->block);
}

/* Asks instead of blocking: a command in front may be waiting for this very thread. */
static cl_int await(struct memory_reader *reader, cl_event event)
{
    const struct driver *driver = reader->driver;
    uint64_t began = clock_now(), time_limit = reader->early ? EARLY_SECONDS * SECOND : options.hang;
    cl_int status = CL_QUEUED, code = driver->clFlush(reader->queue);
    while (!code && status > CL_COMPLETE && !reader->stuck) {
        code = driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (!code && status > CL_COMPLETE) {
            clock_sleep(MILLISECOND / 5);
            reader->stuck = time_limit && clock_now() - began > time_limit;
        }
    }
    if (reader->stuck)
        reader->failure = phrase_printf("the commands in front of the read had not finished after %s",
                                        phrase_seconds(time_limit).string);
    else if (!code)
        code = status ? status : driver->clWaitForEvents(1, &event);
    driver->clReleaseEvent(event);
    return code;
}

static cl_int read_allocation(struct memory_reader *reader, const struct memory *memory,
                              const struct piece *piece, cl_event *event)
{
    const struct driver *driver = reader->driver;
    /* Intel's function for USM takes the same parameters. */
    __typeof__(clEnqueueSVMMemcpy) *copy = driver->clEnqueueSVMMemcpy;
    if (!memory->is_svm)
        copy = driver->clGetExtensionFunctionAddressForPlatform(reader->launch->queue->device->platform,
                                                                "clEnqueueMemcpyINTEL");
    return copy ? copy(reader->queue, CL_FALSE, reader->block,
                       (const char *)memory->object.handle + piece->origin[0], piece->bytes,
                       reader->wait_count, reader->wait_list, event)
                : CL_INVALID_OPERATION;
}

/* For an object that the host may not read. */
static cl_int read_through_staging(struct memory_reader *reader, const struct memory *memory,
                                   const struct piece *piece, cl_event *event)
{
    const struct driver *driver = reader->driver;
    cl_int code = CL_SUCCESS;
    if (!reader->staging)
        reader->staging = driver->clCreateBuffer(reader->launch->queue->object.context->object.handle,
                                                 CL_MEM_READ_WRITE, BLOCK, NULL, &code);
    if (code)
        return code;
    cl_event copied;
    if (memory->object.kind == KIND_IMAGE)
        code = driver->clEnqueueCopyImageToBuffer(reader->queue, memory->object.handle, reader->staging,
                                                  piece->origin, piece->region, 0, reader->wait_count,
                                                  reader->wait_list, &copied);
    else
        code = driver->clEnqueueCopyBuffer(reader->queue, memory->object.handle, reader->staging,
                                           piece->origin[0], 0, piece->bytes, reader->wait_count,
                                           reader->wait_list, &copied);
    if (code)
        return code;
    code = driver->clEnqueueReadBuffer(reader->queue, reader->staging, CL_FALSE, 0, piece->bytes,
                                       reader->block, 1, &copied, event);
    driver->clReleaseEvent(copied);
    return code;
}

static cl_int start_read(struct memory_reader *reader, const struct memory *memory, const struct piece *piece,
                         cl_event *event)
{
    const struct driver *driver = reader->driver;
    if (memory->object.kind == KIND_ALLOCATION)
        return read_allocation(reader, memory, piece, event);
    if ((memory->flags | memory->root->flags) & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        return read_through_staging(reader, memory, piece, event);
    if (memory->object.kind == KIND_IMAGE)
        return driver->clEnqueueReadImage(reader->queue, memory->object.handle, CL_FALSE, piece->origin,
                                          piece->region, 0, 0, reader->block, reader->wait_count,
                                          reader->wait_list, event);
    return driver->clEnqueueReadBuffer(reader->queue, memory->object.handle, CL_FALSE, piece->origin[0],
                                       piece->bytes, reader->block, reader->wait_count, reader->wait_list,
                                       event);
}

static const char *read_piece(struct memory_reader *reader, const struct memory *memory,
                              const struct piece *piece)
{
    cl_event event;
    cl_int code = start_read(reader, memory, piece, &event);
    if (!code)
        code = await(reader, event);
    if (code)
        reader->failure = phrase_printf("the driver answered %s", names_error(code).string);
    return code || reader->stuck ? reader->failure.string : NULL;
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

const char *read_memory(struct memory_reader *reader, const struct memory *memory, read_memory_sink sink,
                        void *closure)
{
    if (reader->stuck)
        return reader->failure.string;
    if (!reader->block || !reader->queue)
        return "there was no memory or queue to read it with";
    struct image_shape shape = {.extent = {memory->size, 1, 1}, .pixel_bytes = 1};
    if (memory->object.kind == KIND_IMAGE)
        shape = memory->image->shape;
    const char *failure = NULL;
    uint64_t pixels = (uint64_t)shape.extent[0] * shape.extent[1] * shape.extent[2];
    for (uint64_t pixel = 0; pixel < pixels && !failure;) {
        struct piece piece = piece_at(&shape, pixel);
        size_t row = piece.region[0] * shape.pixel_bytes;
        failure = read_piece(reader, memory, &piece);
        for (size_t at = 0; at < piece.bytes && !failure; at += row, pixel += piece.region[0])
            failure = sink(closure, pixel * shape.pixel_bytes, reader->block + at, row);
    }
    return failure;
}
