#include "instrument/shadow_launch.h"

#include "common/heap.h"
#include "instrument/race_check.h"
#include "instrument/shadow_memory.h"
#include "instrument/uninitialized.h"
#include "report/log.h"
#include "report/unchecked.h"

#include <limits.h>

/* In the order of the rewriter's passes. */
static const struct shadow_check *const checks[MOST_SHADOW_CHECKS + 1] = {&race_check, &uninitialized_check};

/* No GPU's compute unit has more local memory than this for all its groups, or runs more groups at once. */
enum { MOST_UNIT_BYTES = 256 << 10, MOST_UNIT_GROUPS = 32 };

/* Fills in each argument's need, and gives the bytes of the check's shadows of local memory. */
static uint64_t read_needs(struct shadow_launch *shadows, unsigned index)
{
    const struct twin_kernel *described = shadows->described;
    uint64_t total = 0;
    for (unsigned i = 0; i < described->shadow_count; i++) {
        const struct protocol_shadow *need = &described->shadows[i];
        if (need->check != checks[index]->bit || need->argument >= shadows->checked->signature->count)
            continue;
        if (need->is_refused)
            shadows->missed[index] = "its local memory has no shadow, as the program jumps into a loop";
        uint64_t bytes = need->bytes;
        if (need->argument >= 0) {
            shadows->bindings[index].arguments[need->argument].need = *need;
            bytes = described->parameters[need->argument] == 'l'
                        ? shadows->launch->arguments[need->argument].size
                        : 0;
        }
        total += CLB_SHADOW_BYTES(bytes, need->shift, need->cell_bytes);
    }
    return total;
}

/* The groups that can run at once. If there are more, they wait for each other. */
static uint64_t running_groups(const struct shadow_launch *shadows)
{
    const struct queue *queue = shadows->launch->queue;
    cl_uint units = 1;
    queue->object.context->driver->clGetDeviceInfo(queue->device_handle, CL_DEVICE_MAX_COMPUTE_UNITS,
                                                   sizeof units, &units, NULL);
    uint64_t each = MOST_UNIT_BYTES / (queue->device->limits.local_memory - shadows->free_local + 1) + 1;
    each = queue->device->is_cpu ? 2 : each < MOST_UNIT_GROUPS ? each : MOST_UNIT_GROUPS;
    return units * each < CLB_MOST_SPILLS ? units * each : CLB_MOST_SPILLS;
}

static cl_int set_area(struct shadow_launch *shadows, cl_kernel kernel, cl_uint next, uint64_t bytes,
                       cl_uint *spills)
{
    const struct driver *driver = shadows->checked->twin->target.driver;
    const struct scratch *spill = NULL;
    if (CLB_AREA_HEADER + bytes > shadows->free_local && bytes) {
        struct shadow_binding binding = {shadows->launch, shadows->checked, &shadows->waits};
        uint64_t groups = running_groups(shadows);
        if (bytes <= UINT32_MAX)
            spill = shadow_check_scratch(&binding, SCRATCH_SPILL,
                                         CLB_MOST_SPILLS * sizeof(cl_uint) + groups * bytes, UINT_MAX);
        *spills = spill ? groups : CLB_NO_SPILL;
    }
    cl_int code = driver->clSetKernelArg(kernel, next, CLB_AREA_HEADER + (*spills ? 0 : bytes), NULL);
    code =
        code ? code : driver->clSetKernelArg(kernel, next + 1, sizeof(cl_mem), spill ? &spill->buffer : NULL);
    return code ? code : driver->clSetKernelArg(kernel, next + 2, sizeof *spills, spills);
}

static cl_int set_binding(const struct shadow_launch *shadows, const struct shadow_binding *binding,
                          cl_kernel kernel, cl_uint *next)
{
    const struct driver *driver = shadows->checked->twin->target.driver;
    cl_int code = driver->clSetKernelArg(kernel, (*next)++, sizeof binding->setting, &binding->setting);
    for (unsigned i = 0; !code && i < shadows->checked->signature->count; i++) {
        const struct shadow_argument *argument = &binding->arguments[i];
        if (shadows->described->parameters[i] != 'g')
            continue;
        code = driver->clSetKernelArg(kernel, (*next)++, sizeof(cl_mem),
                                      argument->cells ? &argument->cells : NULL);
        code = code ? code
                    : driver->clSetKernelArg(kernel, (*next)++, sizeof argument->detail, &argument->detail);
    }
    return code;
}

cl_int shadow_launch_set_arguments(struct shadow_launch *shadows, cl_kernel kernel, cl_uint next)
{
    uint64_t local_bytes[MOST_SHADOW_CHECKS] = {0}, total = 0;
    for (unsigned i = 0; checks[i]; i++) {
        if (!*checks[i]->is_on)
            continue;
        struct shadow_binding *binding = &shadows->bindings[i];
        *binding = (struct shadow_binding){shadows->launch, shadows->checked, &shadows->waits};
        binding->arguments =
            heap_alloc((shadows->checked->signature->count + 1) * sizeof *binding->arguments);
        if (!binding->arguments)
            return CL_OUT_OF_HOST_MEMORY;
        total += local_bytes[i] = read_needs(shadows, i);
        const char *missed = checks[i]->bind(binding);
        shadows->missed[i] = missed ? missed : shadows->missed[i];
    }
    cl_uint spills = 0;
    cl_int code = shadows->described->has_area ? set_area(shadows, kernel, next, total, &spills) : CL_SUCCESS;
    next += shadows->described->has_area ? 3 : 0;
    for (unsigned i = 0; !code && checks[i]; i++) {
        if (spills == CLB_NO_SPILL && local_bytes[i] && !shadows->missed[i])
            shadows->missed[i] = "the device has no room for the shadow of its local memory";
        if (shadows->bindings[i].arguments)
            code = set_binding(shadows, &shadows->bindings[i], kernel, &next);
    }
    return !code && shadows->waits.cut ? CL_OUT_OF_HOST_MEMORY : code;
}

void shadow_launch_end(struct shadow_launch *shadows, bool accepted)
{
    struct checked_launch *checked = shadows->checked;
    if (!checked)
        return;
    for (unsigned i = 0; checks[i]; i++) {
        if (shadows->bindings[i].arguments && checks[i]->launched)
            checks[i]->launched(&shadows->bindings[i], accepted);
        heap_free(shadows->bindings[i].arguments);
        if (accepted && shadows->missed[i]) {
            log_notice("kernel \"%s\" misses checks of --%s: %s", checked->site.kernel, checks[i]->flag,
                       shadows->missed[i]);
            unchecked_note_launch(checks[i]->flag, checked->site.kernel, shadows->missed[i]);
        }
    }
    for (size_t at = 0; at + sizeof(cl_event) <= shadows->waits.length; at += sizeof(cl_event)) {
        cl_event event;
        memcpy(&event, shadows->waits.bytes + at, sizeof(cl_event));
        checked->twin->target.driver->clReleaseEvent(event);
    }
    strbuf_free(&shadows->waits);
    if (checked->in_order || !accepted)
        checked_launch_give_back_scratch(checked, accepted);
}

void shadow_launch_file_records(const struct checked_launch *checked, struct clb_record *records)
{
    for (unsigned i = 0; checks[i]; i++)
        if (*checks[i]->is_on)
            checks[i]->file_records(checked, records);
}

void shadow_launch_make_room(const struct context *context, uint64_t wanted)
{
    if (shadow_memory_is_short(context, wanted))
        scratch_sweep(true);
    for (unsigned i = 0; checks[i]; i++)
        if (*checks[i]->is_on && checks[i]->release_memory && shadow_memory_is_short(context, wanted))
            checks[i]->release_memory(context);
}
