#include "instrument/svm.h"

#include "common/heap.h"

#include <stdlib.h>

struct search {
    const struct context *context;
    struct strbuf found; /* of struct svm_allocation */
};

static void add_if_allocation(void *value, void *closure)
{
    const struct object *object = value;
    struct search *search = closure;
    if (object->kind != KIND_ALLOCATION || object->retired || object->context != search->context)
        return;
    struct svm_allocation allocation = {{(uintptr_t)object->handle, ((const struct memory *)object)->size},
                                        object->number,
                                        object->name,
                                        object->created};
    strbuf_append(&search->found, (const char *)&allocation, sizeof allocation);
}

static int by_address(const void *one, const void *other)
{
    uint64_t a = ((const struct svm_allocation *)one)->range.base,
             b = ((const struct svm_allocation *)other)->range.base;
    return (a > b) - (a < b);
}

bool svm_list(struct checked_launch *checked, const struct context *context)
{
    const struct build_target *target = &checked->twin->target;
    cl_device_svm_capabilities capabilities = 0;
    if (checked->twin->needs.needs_lookup)
        target->driver->clGetDeviceInfo(target->handle, CL_DEVICE_SVM_CAPABILITIES, sizeof capabilities,
                                        &capabilities, NULL);
    /* With system SVM, or program-scope variables, a stored pointer may rightly lead outside all allocations.
     */
    if (!capabilities || capabilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM || checked->twin->needs.has_state)
        return true;
    struct search search = {.context = context};
    object_each(add_if_allocation, &search);
    size_t bytes = search.found.length;
    checked->allocations = bytes && !search.found.cut ? heap_alloc(bytes) : NULL;
    if (checked->allocations) {
        memcpy(checked->allocations, search.found.bytes, bytes);
        checked->allocation_count = bytes / sizeof *checked->allocations;
        qsort(checked->allocations, checked->allocation_count, sizeof *checked->allocations, by_address);
    }
    bool whole = checked->allocations || (!bytes && !search.found.cut);
    strbuf_free(&search.found);
    return whole;
}

cl_int svm_upload(const struct checked_launch *checked, cl_command_queue queue, cl_kernel kernel,
                  const struct strbuf *exec_info, cl_event *uploaded)
{
    const struct driver *driver = checked->twin->target.driver;
    size_t count = checked->allocation_count, bytes = checked_launch_result_bytes(checked);
    struct clb_allocation *ranges = (struct clb_allocation *)(checked->space.host + bytes);
    struct strbuf pointers = {0};
    ranges[0] = (struct clb_allocation){.size = count};
    for (size_t i = 0; i < count; i++) {
        ranges[i + 1] = checked->allocations[i].range;
        strbuf_append(&pointers, (const char *)&(uintptr_t){ranges[i + 1].base}, sizeof(uintptr_t));
    }
    struct exec_info setting;
    for (size_t at = 0; kernel_next_exec_info(exec_info, &at, &setting);)
        if (setting.name == CL_KERNEL_EXEC_INFO_SVM_PTRS && setting.value)
            strbuf_append(&pointers, setting.value, setting.size);
    cl_int code = pointers.cut ? CL_OUT_OF_HOST_MEMORY
                               : driver->clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                             pointers.length, pointers.bytes);
    strbuf_free(&pointers);
    return code ? code
                : driver->clEnqueueWriteBuffer(queue, checked->space.buffer, CL_FALSE,
                                               checked->space.offset + bytes, (count + 1) * sizeof *ranges,
                                               ranges, 0, NULL, uploaded);
}
