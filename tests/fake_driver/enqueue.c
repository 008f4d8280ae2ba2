/* The enqueue calls. Each gives its command to PoCL, never blocking and behind a gate, and then to the
 * engine; a blocking call waits for the engine. */
#include "engine.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event_out
#define GATED 1, &command->gate, &command->inner

/* Returns NULL, with the reason in code, for a bad wait list. */
static cl_event begin(cl_command_queue queue, cl_command_type type, cl_uint wait_count, const cl_event *waits,
                      cl_int *code)
{
    enter_driver();
    if (!wait_count != !waits)
        return refuse(code, CL_INVALID_EVENT_WAIT_LIST);
    for (cl_uint i = 0; i < wait_count; i++) {
        if (!waits[i])
            return refuse(code, CL_INVALID_EVENT_WAIT_LIST);
        if (waits[i]->context != queue->context)
            return refuse(code, CL_INVALID_CONTEXT);
    }
    cl_event command = event_create(queue->context, queue, type);
    if (wait_count) {
        command->wait_count = wait_count;
        command->waits = memcpy(allocate(wait_count * sizeof *waits), waits, wait_count * sizeof *waits);
    }
    if (type != CL_COMMAND_MARKER && type != CL_COMMAND_BARRIER)
        command->gate = pocl.clCreateUserEvent(queue->context, NULL);
    *code = CL_SUCCESS;
    return command;
}

static cl_int wait_as_transfer(cl_event command)
{
    cl_int code = event_wait(command);
    if (code != DEAD_DEVICE)
        return code;
    char message[100];
    snprintf(message, sizeof message, "CL_OUT_OF_RESOURCES error executing %s on Simulated GPU (Device 0).",
             command->type == CL_COMMAND_READ_BUFFER ? "CL_COMMAND_READ_BUFFER" : "a transfer");
    context_notify(command->context, message);
    return report_death(CL_OUT_OF_RESOURCES);
}

/* Submits command, unless code says that it was refused. */
static cl_int end(cl_event command, cl_int code, cl_bool blocking, cl_event *event_out)
{
    if (!command)
        return code;
    if (code == CL_SUCCESS) {
        command->holds++;
        engine_submit(command);
        if (blocking)
            code = wait_as_transfer(command);
    } else if (command->gate) {
        pocl.clSetUserEventStatus(command->gate, CL_COMPLETE);
        pocl.clReleaseEvent(command->gate);
    }
    if (code == CL_SUCCESS && event_out) {
        command->references = 1;
        *event_out = command;
    } else {
        event_drop(command);
    }
    return code;
}

static cl_int use(cl_mem first, cl_mem second)
{
    cl_int code = memory_make_resident(first);
    return code == CL_SUCCESS && second ? memory_make_resident(second) : code;
}

static cl_int admit_read(cl_mem buffer)
{
    static atomic_ulong reads;
    return ++reads == settings.refuse_read ? CL_OUT_OF_RESOURCES : use(buffer, NULL);
}

/* The body of an enqueue call: admission may refuse it, and the rest are PoCL's arguments. */
#define FORWARD(function, type, blocking, admission, ...)            \
    cl_int code;                                                     \
    cl_event command = begin(queue, type, wait_count, waits, &code); \
    if (command)                                                     \
        code = admission;                                            \
    if (command && code == CL_SUCCESS)                               \
        code = pocl.function(queue->inner, __VA_ARGS__, GATED);      \
    return end(command, code, blocking, event_out)

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, WAITS)
{
    FORWARD(clEnqueueNDRangeKernel, CL_COMMAND_NDRANGE_KERNEL, false, kernel_admit(kernel, dimensions, local),
            kernel, dimensions, offset, global, local);
}

static cl_int task(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    FORWARD(clEnqueueTask, CL_COMMAND_TASK, false, kernel_admit(kernel, 1, NULL), kernel);
}

static cl_int native_kernel(cl_command_queue queue, void (*function)(void *), void *arguments, size_t size,
                            cl_uint count, const cl_mem *objects, const void **places, WAITS)
{
    FORWARD(clEnqueueNativeKernel, CL_COMMAND_NATIVE_KERNEL, false, CL_INVALID_OPERATION, function, arguments,
            size, count, objects, places);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *host, WAITS)
{
    FORWARD(clEnqueueReadBuffer, CL_COMMAND_READ_BUFFER, blocking, admit_read(buffer), buffer, CL_FALSE,
            offset, size, host);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *host, WAITS)
{
    FORWARD(clEnqueueWriteBuffer, CL_COMMAND_WRITE_BUFFER, blocking, use(buffer, NULL), buffer, CL_FALSE,
            offset, size, host);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, WAITS)
{
    FORWARD(clEnqueueCopyBuffer, CL_COMMAND_COPY_BUFFER, false, use(from, to), from, to, from_offset,
            to_offset, size);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                          size_t offset, size_t size, WAITS)
{
    FORWARD(clEnqueueFillBuffer, CL_COMMAND_FILL_BUFFER, false, use(buffer, NULL), buffer, pattern,
            pattern_size, offset, size);
}

static cl_int read_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                        const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                        size_t host_row, size_t host_slice, void *host, WAITS)
{
    FORWARD(clEnqueueReadBufferRect, CL_COMMAND_READ_BUFFER_RECT, blocking, use(buffer, NULL), buffer,
            CL_FALSE, origin, host_origin, region, row, slice, host_row, host_slice, host);
}

static cl_int write_rect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                         const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                         size_t host_row, size_t host_slice, const void *host, WAITS)
{
    FORWARD(clEnqueueWriteBufferRect, CL_COMMAND_WRITE_BUFFER_RECT, blocking, use(buffer, NULL), buffer,
            CL_FALSE, origin, host_origin, region, row, slice, host_row, host_slice, host);
}

static cl_int copy_rect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                        const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice,
                        size_t to_row, size_t to_slice, WAITS)
{
    FORWARD(clEnqueueCopyBufferRect, CL_COMMAND_COPY_BUFFER_RECT, false, use(from, to), from, to, from_origin,
            to_origin, region, from_row, from_slice, to_row, to_slice);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row, size_t slice, void *host, WAITS)
{
    FORWARD(clEnqueueReadImage, CL_COMMAND_READ_IMAGE, blocking, use(image, NULL), image, CL_FALSE, origin,
            region, row, slice, host);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                          const size_t *region, size_t row, size_t slice, const void *host, WAITS)
{
    FORWARD(clEnqueueWriteImage, CL_COMMAND_WRITE_IMAGE, blocking, use(image, NULL), image, CL_FALSE, origin,
            region, row, slice, host);
}

static cl_int copy_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                         const size_t *to_origin, const size_t *region, WAITS)
{
    FORWARD(clEnqueueCopyImage, CL_COMMAND_COPY_IMAGE, false, use(from, to), from, to, from_origin, to_origin,
            region);
}

static cl_int image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                              const size_t *region, size_t offset, WAITS)
{
    FORWARD(clEnqueueCopyImageToBuffer, CL_COMMAND_COPY_IMAGE_TO_BUFFER, false, use(image, buffer), image,
            buffer, origin, region, offset);
}

static cl_int buffer_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                              const size_t *origin, const size_t *region, WAITS)
{
    FORWARD(clEnqueueCopyBufferToImage, CL_COMMAND_COPY_BUFFER_TO_IMAGE, false, use(buffer, image), buffer,
            image, offset, origin, region);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                         const size_t *region, WAITS)
{
    FORWARD(clEnqueueFillImage, CL_COMMAND_FILL_IMAGE, false, use(image, NULL), image, color, origin, region);
}

static void *end_map(cl_event command, cl_int code, cl_bool blocking, cl_event *event_out, void *pointer,
                     cl_int *code_out)
{
    code = end(command, code, blocking, event_out);
    if (code_out)
        *code_out = code;
    return code == CL_SUCCESS ? pointer : NULL;
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                        size_t offset, size_t size, WAITS, cl_int *code_out)
{
    cl_int code;
    void *pointer = NULL;
    cl_event command = begin(queue, CL_COMMAND_MAP_BUFFER, wait_count, waits, &code);
    if (command)
        code = use(buffer, NULL);
    if (command && code == CL_SUCCESS)
        pointer = pocl.clEnqueueMapBuffer(queue->inner, buffer, CL_FALSE, flags, offset, size, GATED, &code);
    return end_map(command, code, blocking, event_out, pointer, code_out);
}

static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice, WAITS,
                       cl_int *code_out)
{
    cl_int code;
    void *pointer = NULL;
    cl_event command = begin(queue, CL_COMMAND_MAP_IMAGE, wait_count, waits, &code);
    if (command)
        code = use(image, NULL);
    if (command && code == CL_SUCCESS)
        pointer = pocl.clEnqueueMapImage(queue->inner, image, CL_FALSE, flags, origin, region, row, slice,
                                         GATED, &code);
    return end_map(command, code, blocking, event_out, pointer, code_out);
}

static cl_int unmap(cl_command_queue queue, cl_mem memory, void *pointer, WAITS)
{
    FORWARD(clEnqueueUnmapMemObject, CL_COMMAND_UNMAP_MEM_OBJECT, false, use(memory, NULL), memory, pointer);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      cl_mem_migration_flags flags, WAITS)
{
    FORWARD(clEnqueueMigrateMemObjects, CL_COMMAND_MIGRATE_MEM_OBJECTS, false, CL_SUCCESS, count, objects,
            flags);
}

static cl_int svm_free(cl_command_queue queue, cl_uint count, void **pointers,
                       void (*function)(cl_command_queue, cl_uint, void **, void *), void *data, WAITS)
{
    FORWARD(clEnqueueSVMFree, CL_COMMAND_SVM_FREE, false, CL_SUCCESS, count, pointers, function, data);
}

static cl_int svm_copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size,
                       WAITS)
{
    FORWARD(clEnqueueSVMMemcpy, CL_COMMAND_SVM_MEMCPY, blocking, CL_SUCCESS, CL_FALSE, to, from, size);
}

static cl_int svm_fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                       size_t size, WAITS)
{
    FORWARD(clEnqueueSVMMemFill, CL_COMMAND_SVM_MEMFILL, false, CL_SUCCESS, to, pattern, pattern_size, size);
}

static cl_int svm_map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                      size_t size, WAITS)
{
    FORWARD(clEnqueueSVMMap, CL_COMMAND_SVM_MAP, blocking, CL_SUCCESS, CL_FALSE, flags, pointer, size);
}

static cl_int svm_unmap(cl_command_queue queue, void *pointer, WAITS)
{
    FORWARD(clEnqueueSVMUnmap, CL_COMMAND_SVM_UNMAP, false, CL_SUCCESS, pointer);
}

static cl_int svm_migrate(cl_command_queue queue, cl_uint count, const void **pointers, const size_t *sizes,
                          cl_mem_migration_flags flags, WAITS)
{
    FORWARD(clEnqueueSVMMigrateMem, CL_COMMAND_SVM_MIGRATE_MEM, false, CL_SUCCESS, count, pointers, sizes,
            flags);
}

static cl_int synchronise(cl_command_queue queue, cl_command_type type, WAITS)
{
    cl_int code;
    cl_event command = begin(queue, type, wait_count, waits, &code);
    return end(command, code, false, event_out);
}

static cl_int marker(cl_command_queue queue, WAITS)
{
    return synchronise(queue, CL_COMMAND_MARKER, wait_count, waits, event_out);
}

static cl_int barrier(cl_command_queue queue, WAITS)
{
    return synchronise(queue, CL_COMMAND_BARRIER, wait_count, waits, event_out);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event_out)
{
    return event_out ? marker(queue, 0, NULL, event_out) : CL_INVALID_VALUE;
}

static cl_int old_barrier(cl_command_queue queue)
{
    return barrier(queue, 0, NULL, NULL);
}

static cl_int old_wait(cl_command_queue queue, cl_uint wait_count, const cl_event *waits)
{
    return wait_count && waits ? barrier(queue, wait_count, waits, NULL) : CL_INVALID_VALUE;
}

void enqueue_install(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueTask = task;
    table->clEnqueueNativeKernel = native_kernel;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueReadBufferRect = read_rect;
    table->clEnqueueWriteBufferRect = write_rect;
    table->clEnqueueCopyBufferRect = copy_rect;
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
    table->clEnqueueCopyImage = copy_image;
    table->clEnqueueCopyImageToBuffer = image_to_buffer;
    table->clEnqueueCopyBufferToImage = buffer_to_image;
    table->clEnqueueFillImage = fill_image;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueMigrateMemObjects = migrate;
    table->clEnqueueSVMFree = svm_free;
    table->clEnqueueSVMMemcpy = svm_copy;
    table->clEnqueueSVMMemFill = svm_fill;
    table->clEnqueueSVMMap = svm_map;
    table->clEnqueueSVMUnmap = svm_unmap;
    table->clEnqueueSVMMigrateMem = svm_migrate;
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueMarker = old_marker;
    table->clEnqueueBarrier = old_barrier;
    table->clEnqueueWaitForEvents = old_wait;
}
