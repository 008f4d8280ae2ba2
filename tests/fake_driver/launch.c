#include "launch.h"

#include "device.h"
#include "enqueue.h"
#include "kernel.h"

#define PRIVATE_BYTES_LIMIT (512 * 1024)
#define REGISTERS_PER_GROUP 65536
#define REGISTERS_PER_ITEM 255

struct work launch_work(cl_kernel kernel)
{
    const struct argument *data = &kernel->arguments[0];
    cl_int count = kernel->arguments[1].number;
    struct work work = {.faults = strcmp(kernel->name, "deadly") == 0};
    if (strcmp(kernel->name, "twice") == 0 && count > 0) {
        work.to = data->memory ? data->memory->bytes : data->pointer;
        work.size = count * sizeof(cl_int);
        if (data->memory && work.size > data->memory->size)
            work.size = data->memory->size;
    }
    return work;
}

static cl_int admit_group(cl_kernel kernel, cl_uint dimensions, const size_t *global, const size_t *local)
{
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (!global)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    size_t items = 1;
    for (cl_uint i = 0; local && i < dimensions; i++) {
        if (local[i] > settings.group_size || (i == 2 && local[i] > DEVICE_ITEMS_IN_THIRD_DIMENSION))
            return CL_INVALID_WORK_ITEM_SIZE;
        if (!pocl_device && (local[i] == 0 || global[i] % local[i] != 0))
            return CL_INVALID_WORK_GROUP_SIZE;
        items *= local[i];
    }
    if (items > settings.group_size)
        return CL_INVALID_WORK_GROUP_SIZE;
    /* Private arrays live in registers if they fit there. */
    size_t registers = kernel->private_bytes / sizeof(float);
    bool heavy = registers <= REGISTERS_PER_ITEM && registers * items > REGISTERS_PER_GROUP;
    return heavy ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int admit_argument(cl_event command, const struct argument *argument)
{
    cl_mem memory = argument->memory;
    if (!memory)
        return argument->is_set || pocl_device ? CL_SUCCESS : CL_INVALID_KERNEL_ARGS;
    if (!object_is(MEMORY, memory) || memory->base.generation != argument->generation)
        return CL_INVALID_MEM_OBJECT;
    bool too_large = argument->kind == ARGUMENT_CONSTANT && memory->size > settings.constant_memory;
    if (memory->bad_format || (too_large && settings.strict_constant))
        return CL_OUT_OF_RESOURCES;
    return enqueue_use(command, memory);
}

static cl_int admit(cl_event command, cl_kernel kernel, cl_uint dimensions, const size_t *global,
                    const size_t *local)
{
    REQUIRE(KERNEL, kernel);
    cl_int code = admit_group(kernel, dimensions, global, local);
    cl_uint counts[ARGUMENT_KINDS] = {0};
    for (cl_uint i = 0; code == CL_SUCCESS && i < kernel->count; i++) {
        counts[kernel->arguments[i].kind]++;
        code = admit_argument(command, &kernel->arguments[i]);
    }
    if (code != CL_SUCCESS)
        return code;
    if (!pocl_device)
        command->work = launch_work(kernel);
    bool too_much =
        kernel_local_bytes(kernel) > settings.local_memory || kernel->private_bytes > PRIVATE_BYTES_LIMIT ||
        counts[ARGUMENT_READ_IMAGE] > settings.read_images ||
        counts[ARGUMENT_WRITE_IMAGE] > settings.write_images || counts[ARGUMENT_SAMPLER] > settings.samplers;
    return too_much || kernel->misnamed ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local, WAITS)
{
    /* Benchmarks time this path. */
    if (personality.runs_nothing) {
        if (event_out)
            *event_out = command_create(queue, CL_COMMAND_NDRANGE_KERNEL, CL_COMPLETE);
        return CL_SUCCESS;
    }
    ENQUEUE(clEnqueueNDRangeKernel, CL_COMMAND_NDRANGE_KERNEL, false,
            admit(command, kernel, dimensions, global, local), inner(kernel), dimensions, offset, global,
            local);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    ENQUEUE(clEnqueueTask, CL_COMMAND_TASK, false, admit(command, kernel, 1, &(size_t){1}, NULL),
            inner(kernel));
}
