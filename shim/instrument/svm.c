#include "instrument/svm.h"

#include "common/heap.h"

#include <stdlib.h>

struct search {
    const struct context *context;
    struct strbuf found; /* of struct run_allocation */
};

static void add_if_allocation(void *value, void *closure)
{
    const struct object *object = value;
    struct search *search = closure;
    if (object->kind != KIND_ALLOCATION || object->retired || object->context != search->context)
        return;
    struct run_allocation allocation = {{(uintptr_t)object->handle, ((const struct memory *)object)->size},
                                        object->number,
                                        object->name,
                                        object->created};
    strbuf_append(&search->found, (const char *)&allocation, sizeof allocation);
}

static int by_address(const void *one, const void *other)
{
    uint64_t a = ((const struct run_allocation *)one)->range.base,
             b = ((const struct run_allocation *)other)->range.base;
    return (a > b) - (a < b);
}

bool svm_list(struct run *run, const struct context *context)
{
    const struct target *target = &run->twin->target;
    cl_device_svm_capabilities capabilities = 0;
    if (run->twin->needs.lookup)
        target->driver->clGetDeviceInfo(target->handle, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities,
                                        &capabilities, NULL);
    /* With system SVM, or program-scope variables, a stored pointer may rightly lead outside all allocations.
     */
    if (!capabilities || capabilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM || run->twin->needs.stateful)
        return true;
    struct search search = {.context = context};
    object_each(add_if_allocation, &search);
    size_t bytes = search.found.length;
    run->allocations = bytes && !search.found.cut ? heap_alloc(bytes) : NULL;
    if (run->allocations) {
        memcpy(run->allocations, search.found.bytes, bytes);
        run->allocation_count = bytes / sizeof *run->allocations;
        qsort(run->allocations, run->allocation_count, sizeof *run->allocations, by_address);
    }
    bool whole = run->allocations || (!bytes && !search.found.cut);
    strbuf_free(&search.found);
    return whole;
}

cl_int svm_upload(const struct run *run, cl_command_queue queue, cl_kernel kernel, cl_event *uploaded)
{
    const struct driver *driver = run->twin->target.driver;
    size_t count = run->allocation_count, bytes = run_ledger_bytes(run);
    struct clb_allocation *ranges = (struct clb_allocation *)(run->room.host + bytes);
    uintptr_t *pointers = heap_alloc(count * sizeof *pointers);
    if (!pointers)
        return CL_OUT_OF_HOST_MEMORY;
    ranges[0] = (struct clb_allocation){.size = count};
    for (size_t i = 0; i < count; i++) {
        ranges[i + 1] = run->allocations[i].range;
        pointers[i] = ranges[i + 1].base;
    }
    cl_int code =
        driver->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, count * sizeof *pointers, pointers);
    heap_free(pointers);
    return code ? code
                : driver->clEnqueueWriteBuffer(queue, run->room.buffer, CL_FALSE, run->room.offset + bytes,
                                               (count + 1) * sizeof *ranges, ranges, 0, NULL, uploaded);
}
