#include "api/binaries.h"

#include "api/handlers.h"
#include "api/observers.h"
#include "common/heap.h"

struct binaries {
    size_t count;
    const cl_device_id *devices;
    const size_t *sizes;
    const char *const *bytes;
};

static void show(struct program *program, struct binaries binaries, bool is_fetched)
{
    const struct context *context = program->object.context;
    for (size_t i = 0; i < binaries.count; i++)
        for (unsigned index = 0; binaries.bytes[i] && binaries.sizes[i] && index < context->device_count;
             index++)
            if (context->devices[index].handle == binaries.devices[i])
                observers_program_binary(program, &(struct program_binary){index, binaries.bytes[i],
                                                                           binaries.sizes[i], is_fetched});
}

void binaries_note_loaded(const struct call *call, struct program *program)
{
    show(program,
         (struct binaries){(cl_uint)call_word(call, ROLE_DEVICE_COUNT), call_pointer(call, ROLE_DEVICE_LIST),
                           call_pointer(call, ROLE_LENGTHS), call_pointer(call, ROLE_LIST)},
         false);
}

/* The binaries come in the order of the program's devices, which need not be the context's. */
static void note_fetched(const struct call *call, struct program *program)
{
    const struct context *context = program->object.context;
    cl_device_id *devices = heap_alloc(context->device_count * sizeof(cl_device_id));
    size_t *sizes = heap_alloc(context->device_count * sizeof *sizes), device_bytes = 0, size_bytes = 0;
    if (devices && sizes &&
        context->driver->clGetProgramInfo(program->object.handle, CL_PROGRAM_DEVICES,
                                          context->device_count * sizeof(cl_device_id), devices,
                                          &device_bytes) == CL_SUCCESS &&
        context->driver->clGetProgramInfo(program->object.handle, CL_PROGRAM_BINARY_SIZES,
                                          context->device_count * sizeof *sizes, sizes,
                                          &size_bytes) == CL_SUCCESS &&
        device_bytes == size_bytes && size_bytes <= call_word(call, ROLE_SIZE))
        show(program,
             (struct binaries){size_bytes / sizeof *sizes, devices, sizes, call_pointer(call, ROLE_VALUE)},
             true);
    heap_free(devices);
    heap_free(sizes);
}

void api_program_query(struct call *call)
{
    struct program *program = call_object(call, ROLE_PROGRAM);
    predict_call(call, NULL, NULL);
    if (forward_call(call) && program && program_keeps_source &&
        (cl_program_info)call_word(call, ROLE_QUERY) == CL_PROGRAM_BINARIES && call_pointer(call, ROLE_VALUE))
        note_fetched(call, program);
}
