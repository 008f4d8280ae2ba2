#include "launch.h"

#include "device.h"
#include "enqueue.h"
#include "kernel.h"
#include "program.h"

#define PRIVATE_BYTES_LIMIT (512 * 1024)
#define REGISTERS_PER_GROUP 65536
#define REGISTERS_PER_ITEM 255
#define FAR_COUNT (1 << 20)

struct work launch_work(cl_kernel kernel)
{
    const struct argument *data = &kernel->arguments[0];
    char *bytes = data->memory ? data->memory->bytes : data->pointer;
    cl_long count = kernel->arguments[1].memory ? 0 : kernel->arguments[1].number;
    size_t size = count * sizeof(cl_int);
    if ((count >= FAR_COUNT && strcmp(kernel->name, "spin") != 0) || starts_with(kernel->name, "deadly"))
        return (struct work){.to = (void *)((uintptr_t)bytes + size), .faults = true};
    if (count <= 0 || strcmp(kernel->name, "twice") != 0)
        return (struct work){0};
    return (struct work){.to = bytes,
                         .size = data->memory && size > data->memory->size ? data->memory->size : size};
}

static bool is_uniform(cl_uint dimensions, const size_t *global, const size_t *local)
{
    for (cl_uint i = 0; local && i < dimensions; i++)
        if (local[i] == 0 || global[i] % local[i] != 0)
            return false;
    return true;
}

static bool may_be_non_uniform(cl_kernel kernel)
{
    return ((cl_program)kernel->base.parent)->non_uniform;
}

/* PoCL has only uniform groups, so it chooses their size where the program's would not be. */
static const size_t *local_for_pocl(cl_kernel kernel, cl_uint dimensions, const size_t *global,
                                    const size_t *local)
{
    return may_be_non_uniform(kernel) && !is_uniform(dimensions, global, local) ? NULL : local;
}

static cl_int admit_group(cl_kernel kernel, cl_uint dimensions, const size_t *global, const size_t *local)
{
    if (dimensions < 1 || dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    if (!global)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    size_t items = 1;
    for (cl_uint i = 0; local && i < dimensions; i++) {
        if (local[i] > device_most_items(i))
            return CL_INVALID_WORK_ITEM_SIZE;

        items *= local[i];
    }
    bool uniform_enough = pocl_device || may_be_non_uniform(kernel) || is_uniform(dimensions, global, local);
    if (items > settings.group_size || !uniform_enough)
        return CL_INVALID_WORK_GROUP_SIZE;
    /* Private arrays live in registers if they fit there. */
    size_t registers = kernel->private_bytes / sizeof(float);
    bool heavy = registers <= REGISTERS_PER_ITEM && registers * items > REGISTERS_PER_GROUP;
    return heavy && personality.nvidia_quirks ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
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
    bool too_much_local = kernel_local_bytes(kernel) > settings.local_memory;
    if (too_much_local && personality.hides_failures) {
        command->late_refusal = CL_INVALID_OPERATION;
        return CL_SUCCESS;
    }
    bool too_much = too_much_local || kernel->private_bytes > PRIVATE_BYTES_LIMIT ||
                    counts[ARGUMENT_READ_IMAGE] > settings.read_images ||
                    counts[ARGUMENT_WRITE_IMAGE] > settings.write_images ||
                    counts[ARGUMENT_SAMPLER] > settings.samplers;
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
            local_for_pocl(kernel, dimensions, global, local));
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    ENQUEUE(clEnqueueTask, CL_COMMAND_TASK, false, admit(command, kernel, 1, &(size_t){1}, NULL),
            inner(kernel));
}
