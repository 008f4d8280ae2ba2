/* The enqueue calls that move memory. Without PoCL there are none for images and rectangles. */
#include "enqueue.h"
#include "memory.h"
#include "svm.h"

static cl_int needs_pocl(void)
{
    return pocl_device ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int use_with_pocl(cl_event command, cl_mem first, cl_mem second)
{
    cl_int code = enqueue_use(command, first);
    if (code == CL_SUCCESS)
        code = enqueue_use(command, second);
    return code == CL_SUCCESS ? needs_pocl() : code;
}

/* Also finds the bytes of the range, if the buffer has any of its own. */
static cl_int use_range(cl_event command, cl_mem buffer, size_t offset, size_t size, void **bytes_out)
{
    cl_int code = enqueue_use(command, buffer);
    if (code != CL_SUCCESS)
        return code;
    if (size == 0 || offset > buffer->size || size > buffer->size - offset)
        return CL_INVALID_VALUE;
    *bytes_out = buffer->bytes ? buffer->bytes + offset : NULL;
    return CL_SUCCESS;
}

static cl_int admit_read(cl_event command, cl_mem buffer, size_t offset, size_t size, void *host)
{
    static atomic_ulong reads;
    if (settings.refuse_read && ++reads == settings.refuse_read)
        return CL_OUT_OF_RESOURCES;
    void *bytes = NULL;
    cl_int code = host ? use_range(command, buffer, offset, size, &bytes) : CL_INVALID_VALUE;
    command->work = (struct work){bytes ? host : NULL, bytes, size};
    return code;
}

static cl_int admit_write(cl_event command, cl_mem buffer, size_t offset, size_t size, const void *host)
{
    command->work = (struct work){NULL, host, size};
    return host ? use_range(command, buffer, offset, size, &command->work.to) : CL_INVALID_VALUE;
}

static cl_int admit_copy(cl_event command, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                         size_t size)
{
    void *source = NULL;
    cl_int code = use_range(command, from, from_offset, size, &source);
    command->work = (struct work){NULL, source, size};
    return code == CL_SUCCESS ? use_range(command, to, to_offset, size, &command->work.to) : code;
}

/* buffer is NULL for SVM, whose address is then in to. */
static cl_int admit_fill(cl_event command, cl_mem buffer, void *to, const void *pattern, size_t pattern_size,
                         size_t offset, size_t size)
{
    cl_int code = to ? CL_SUCCESS : use_range(command, buffer, offset, size, &to);
    if (code != CL_SUCCESS || pocl_device)
        return code;
    if (!pattern || pattern_size == 0 || pattern_size > sizeof command->work.pattern || size % pattern_size)
        return CL_INVALID_VALUE;
    command->work = (struct work){to, NULL, size, .pattern_size = pattern_size};
    memcpy(command->work.pattern, pattern, pattern_size);
    return CL_SUCCESS;
}

static cl_int admit_svm_copy(cl_event command, void *to, const void *from, size_t size)
{
    command->work = (struct work){to, from, size};
    return to && from ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *host, WAITS)
{
    ENQUEUE(clEnqueueReadBuffer, CL_COMMAND_READ_BUFFER, blocking,
            admit_read(command, buffer, offset, size, host), inner(buffer), CL_FALSE, offset, size, host);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *host, WAITS)
{
    ENQUEUE(clEnqueueWriteBuffer, CL_COMMAND_WRITE_BUFFER, blocking,
            admit_write(command, buffer, offset, size, host), inner(buffer), CL_FALSE, offset, size, host);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, WAITS)
{
    ENQUEUE(clEnqueueCopyBuffer, CL_COMMAND_COPY_BUFFER, false,
            admit_copy(command, from, to, from_offset, to_offset, size), inner(from), inner(to), from_offset,
            to_offset, size);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, WAITS)
{
    ENQUEUE(clEnqueueFillBuffer, CL_COMMAND_FILL_BUFFER, false,
            admit_fill(command, buffer, NULL, pattern, pattern_size, offset, size), inner(buffer), pattern,
            pattern_size, offset, size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                               const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                               size_t host_row, size_t host_slice, void *host, WAITS)
{
    ENQUEUE(clEnqueueReadBufferRect, CL_COMMAND_READ_BUFFER_RECT, blocking,
            use_with_pocl(command, buffer, buffer), inner(buffer), CL_FALSE, origin, host_origin, region, row,
            slice, host_row, host_slice, host);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                size_t host_row, size_t host_slice, const void *host, WAITS)
{
    ENQUEUE(clEnqueueWriteBufferRect, CL_COMMAND_WRITE_BUFFER_RECT, blocking,
            use_with_pocl(command, buffer, buffer), inner(buffer), CL_FALSE, origin, host_origin, region, row,
            slice, host_row, host_slice, host);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                               const size_t *to_origin, const size_t *region, size_t from_row,
                               size_t from_slice, size_t to_row, size_t to_slice, WAITS)
{
    ENQUEUE(clEnqueueCopyBufferRect, CL_COMMAND_COPY_BUFFER_RECT, false, use_with_pocl(command, from, to),
            inner(from), inner(to), from_origin, to_origin, region, from_row, from_slice, to_row, to_slice);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row, size_t slice, void *host, WAITS)
{
    ENQUEUE(clEnqueueReadImage, CL_COMMAND_READ_IMAGE, blocking, use_with_pocl(command, image, image),
            inner(image), CL_FALSE, origin, region, row, slice, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                           const size_t *region, size_t row, size_t slice, const void *host, WAITS)
{
    ENQUEUE(clEnqueueWriteImage, CL_COMMAND_WRITE_IMAGE, blocking, use_with_pocl(command, image, image),
            inner(image), CL_FALSE, origin, region, row, slice, host);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, WAITS)
{
    ENQUEUE(clEnqueueCopyImage, CL_COMMAND_COPY_IMAGE, false, use_with_pocl(command, from, to), inner(from),
            inner(to), from_origin, to_origin, region);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                  const size_t *region, size_t offset, WAITS)
{
    ENQUEUE(clEnqueueCopyImageToBuffer, CL_COMMAND_COPY_IMAGE_TO_BUFFER, false,
            use_with_pocl(command, image, buffer), inner(image), inner(buffer), origin, region, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region, WAITS)
{
    ENQUEUE(clEnqueueCopyBufferToImage, CL_COMMAND_COPY_BUFFER_TO_IMAGE, false,
            use_with_pocl(command, buffer, image), inner(buffer), inner(image), offset, origin, region);
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                          const size_t *region, WAITS)
{
    ENQUEUE(clEnqueueFillImage, CL_COMMAND_FILL_IMAGE, false, use_with_pocl(command, image, image),
            inner(image), color, origin, region);
}

static void *end_map(cl_event command, cl_int code, cl_bool blocking, cl_event *event_out, void *pointer,
                     cl_int *code_out)
{
    code = enqueue_end(command, code, blocking, event_out);
    if (code_out)
        *code_out = code;
    return code == CL_SUCCESS ? pointer : NULL;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, WAITS, cl_int *code_out)
{
    /* What buffers without bytes map to. */
    static cl_ulong page[512];
    cl_event command = NULL;
    void *pointer = NULL;
    cl_int code = enqueue_begin(queue, CL_COMMAND_MAP_BUFFER, wait_count, waits, &command);
    if (code == CL_SUCCESS)
        code = use_range(command, buffer, offset, size, &pointer);
    if (code == CL_SUCCESS && pocl_device)
        pointer =
            pocl.clEnqueueMapBuffer(inner(queue), inner(buffer), CL_FALSE, flags, offset, size, GATED, &code);
    if (code == CL_SUCCESS && !pointer && size > sizeof page)
        code = CL_MAP_FAILURE;
    return end_map(command, code, blocking, event_out, pointer ? pointer : page, code_out);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row, size_t *slice, WAITS,
                        cl_int *code_out)
{
    cl_event command = NULL;
    void *pointer = NULL;
    cl_int code = enqueue_begin(queue, CL_COMMAND_MAP_IMAGE, wait_count, waits, &command);
    if (code == CL_SUCCESS)
        code = use_with_pocl(command, image, image);
    if (code == CL_SUCCESS)
        pointer = pocl.clEnqueueMapImage(inner(queue), inner(image), CL_FALSE, flags, origin, region, row,
                                         slice, GATED, &code);
    return end_map(command, code, blocking, event_out, pointer, code_out);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer, WAITS)
{
    ENQUEUE(clEnqueueUnmapMemObject, CL_COMMAND_UNMAP_MEM_OBJECT, false, enqueue_use(command, memory),
            inner(memory), pointer);
}

/* All memory is the host's, so a migration only takes its place in the queue. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, WAITS)
{
    if (count == 0 || !objects)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(MEMORY, objects[i]);
    ENQUEUE(clEnqueueMigrateMemObjects, CL_COMMAND_MIGRATE_MEM_OBJECTS, false,
            enqueue_use(command, objects[0]), 1, &(cl_mem){inner(objects[0])}, flags);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                        void (*function)(cl_command_queue, cl_uint, void **, void *), void *data, WAITS)
{
    ENQUEUE(clEnqueueSVMFree, CL_COMMAND_SVM_FREE, false, needs_pocl(), count, pointers,
            function ? function : svm_free_all, data);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                          WAITS)
{
    ENQUEUE(clEnqueueSVMMemcpy, CL_COMMAND_SVM_MEMCPY, blocking, admit_svm_copy(command, to, from, size),
            CL_FALSE, to, from, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                           size_t size, WAITS)
{
    ENQUEUE(clEnqueueSVMMemFill, CL_COMMAND_SVM_MEMFILL, false,
            to ? admit_fill(command, NULL, to, pattern, pattern_size, 0, size) : CL_INVALID_VALUE, to,
            pattern, pattern_size, size);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                       size_t size, WAITS)
{
    ENQUEUE(clEnqueueSVMMap, CL_COMMAND_SVM_MAP, blocking, CL_SUCCESS, CL_FALSE, flags, pointer, size);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, WAITS)
{
    ENQUEUE(clEnqueueSVMUnmap, CL_COMMAND_SVM_UNMAP, false, CL_SUCCESS, pointer);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, WAITS)
{
    ENQUEUE(clEnqueueSVMMigrateMem, CL_COMMAND_SVM_MIGRATE_MEM, false, needs_pocl(), count, pointers, sizes,
            flags);
}
