#include "instrument/argument_traits.h"

#include "common/device_abi.h"

static unsigned sampling_of(const struct driver *driver, cl_sampler sampler)
{
    static const cl_sampler_info names[] = {CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_NORMALIZED_COORDS,
                                            CL_SAMPLER_FILTER_MODE};
    cl_uint modes[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (driver->clGetSamplerInfo(sampler, names[i], sizeof *modes, &modes[i], NULL) != CL_SUCCESS ||
            modes[0] != CL_ADDRESS_NONE)
            return 0;
    return CLB_UNCLAMPED | (modes[1] ? CLB_NORMALIZED : 0) | (modes[2] == CL_FILTER_LINEAR ? CLB_LINEAR : 0);
}

static unsigned forbidden_by_flags(const struct memory *memory)
{
    bool is_usm = memory->object.kind == KIND_ALLOCATION && !memory->is_svm;
    if (is_usm || memory->flags & MEM_ACCESS_UNRESTRICTED_INTEL)
        return 0;
    return (memory->flags & CL_MEM_READ_ONLY ? CLB_NO_WRITE : 0) |
           (memory->flags & CL_MEM_WRITE_ONLY ? CLB_NO_READ : 0);
}

static struct argument_traits traits_of_memory(const struct launch *launch, struct memory *memory)
{
    struct argument_traits traits = {.created_by = memory->object.call};
    traits.bits = traits.from_flags = forbidden_by_flags(memory);
    struct mapped_range map;
    /* Behind a user event, the unmap may yet come, on another queue. */
    if (!launch->blocked && (memory_find_write_map(memory, &map) || memory_find_read_map(memory, &map))) {
        traits.bits |= CLB_NO_WRITE;
        traits.mapped_by = map.call;
        traits.mapped_at = map.stack;
        traits.map_start = (int64_t)(map.start - memory->offset);
        traits.map_end = (int64_t)(map.end - memory->offset);
    }
    return traits;
}

bool argument_traits_may_forbid(const struct launch *launch, const char *digits)
{
    for (unsigned i = 0; i < launch->kernel->signature->count && digits[i]; i++) {
        struct memory *memory = argument_memory(&launch->arguments[i]);
        if (memory && !memory->object.retired && traits_of_memory(launch, memory).bits & (digits[i] - '0'))
            return true;
    }
    return false;
}

void argument_traits_take(const struct launch *launch, struct argument_traits *traits)
{
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct object *object = launch->arguments[i].object;
        struct memory *memory = argument_memory(&launch->arguments[i]);
        traits[i] = memory ? traits_of_memory(launch, memory) : (struct argument_traits){0};
        if (object && !memory)
            traits[i].bits = sampling_of(launch->kernel->object.context->driver, object->handle);
    }
}

cl_ulong argument_traits_word(const struct argument_traits *traits, unsigned first, unsigned count)
{
    cl_ulong word = 0;
    for (unsigned i = 0; i < CLB_TRAITS_PER_WORD && first + i < count; i++)
        word |= (cl_ulong)traits[first + i].bits << CLB_TRAIT_BITS * i;
    return word;
}
