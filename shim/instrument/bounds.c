/* Launches a twin in place of a kernel, or says why the original has to run. */
#include "instrument/bounds.h"

#include "common/cl_names.h"
#include "common/counter.h"
#include "common/heap.h"
#include "common/intern.h"
#include "common/options.h"
#include "instrument/footprints.h"
#include "instrument/program_twins.h"
#include "instrument/readback.h"
#include "instrument/shadow_launch.h"
#include "instrument/svm.h"
#include "report/log.h"
#include "report/unchecked.h"

enum { LOCAL_ALIGNMENT = 128 };

/* What it takes to make one launch. */
struct attempt {
    const struct launch *launch;
    const struct driver *driver;
    struct twin *twin;
    struct twin_kernel *described;
    cl_kernel kernel;
    struct checked_launch *checked;
    cl_uint wait_count;
    const cl_event *wait_list;
    struct shadow_launch shadows;
    struct footprint *footprint;
    struct strbuf exec_info;
    struct strbuf why; /* it failed */
    bool reached_driver;
};

static struct counter twin_launches;

uint64_t bounds_twin_launches(void)
{
    return counter_total(&twin_launches) - readback_lost_launches();
}

static bool has_known_device(const struct launch *launch)
{
    const struct context *context = launch->kernel->object.context;
    return launch->queue->object.context == context && launch->queue->device_index < context->device_count;
}

void bounds_prepare(const struct launch *launch)
{
    if (has_known_device(launch))
        program_twins_get(launch);
}

void bounds_collect(bool at_exit)
{
    readback_collect(at_exit);
}

static bool succeeded(struct attempt *attempt, cl_int code, const char *step)
{
    if (code != CL_SUCCESS)
        strbuf_printf(&attempt->why, "the driver gave %s when %s", names_error(code).string, step);
    return code == CL_SUCCESS;
}

static const void *pointer_of(const struct argument *argument)
{
    const void *pointer;
    memcpy(&pointer, argument->start, sizeof pointer);
    return pointer;
}

/* A wrong argument is left to the original, so that the program meets the driver's own error. */
static bool has_usable_arguments(struct attempt *attempt)
{
    const struct signature *signature = attempt->launch->kernel->signature;
    for (unsigned i = 0; i < signature->count; i++) {
        const struct argument *argument = &attempt->launch->arguments[i];
        bool is_global = attempt->described->parameters[i] == 'g';
        const char *problem = NULL;
        if (argument->passed == PASSED_NOTHING)
            problem = "is not set";
        else if (argument->passed == PASSED_DEVICE_ADDRESS)
            problem = "is a device address";
        else if (argument->object && argument->object->retired)
            problem = "has been released";
        else if (is_global && argument->passed == PASSED_VALUE && pointer_of(argument))
            problem = "is a buffer that clblame did not see being made";
        else if (argument->passed == PASSED_VALUE && !argument_value(argument))
            problem = "was not kept, for lack of memory";
        if (problem) {
            strbuf_printf(&attempt->why, "%s %s", signature_label(signature, i).string, problem);
            return false;
        }
    }
    return true;
}

static cl_int copy_argument(const struct attempt *attempt, unsigned index)
{
    const struct argument *argument = &attempt->launch->arguments[index];
    if (argument->passed == PASSED_POINTER)
        return attempt->driver->clSetKernelArgSVMPointer(attempt->kernel, index, pointer_of(argument));
    bool has_value = argument->passed != PASSED_LOCAL && argument->passed != PASSED_NULL;
    size_t padding = attempt->described->parameters[index] == 'l' && argument->size
                         ? attempt->described->local_padding
                         : 0;
    return attempt->driver->clSetKernelArg(attempt->kernel, index, argument->size + padding,
                                           has_value ? argument_value(argument) : NULL);
}

/* The bytes of a pointer argument's object, and how many of them lie before the pointer. */
static void measure(const struct attempt *attempt, unsigned index, cl_ulong extent[static 2])
{
    const struct argument *argument = &attempt->launch->arguments[index];
    const struct memory *memory = argument_memory(argument);
    uintptr_t address = argument->passed == PASSED_POINTER ? (uintptr_t)pointer_of(argument) : 0;
    if (attempt->described->parameters[index] == 'l') {
        extent[0] = argument->size;
    } else if (memory && memory->size) {
        extent[0] = memory->size;
        extent[1] = address ? address - (uintptr_t)memory->object.handle : 0;
    } else if (memory || address) {
        extent[0] = UINT64_MAX;
        extent[1] = address;
        const struct signature *signature = attempt->launch->kernel->signature;
        unchecked_note_site(false, "%s of kernel \"%s\", which points to memory of unknown size",
                            signature_label(signature, index).string, signature->name);
    }
}

static bool set_arguments(struct attempt *attempt)
{
    const struct driver *driver = attempt->driver;
    const struct checked_launch *checked = attempt->checked;
    cl_uint count = checked->signature->count, next = count,
            results[] = {checked->space.offset,
                         checked->slots | checked->footprint_count << CLB_FOOTPRINTS_SHIFT};
    cl_int code = driver->clSetKernelArg(attempt->kernel, next++, sizeof(cl_mem), &checked->space.buffer);
    code =
        code ? code
             : driver->clSetKernelArg(attempt->kernel, next++, sizeof(cl_mem),
                                      checked->is_mirrored ? &checked->space.mirror : &checked->space.buffer);
    for (size_t i = 0; !code && i < COUNT_OF(results); i++)
        code = driver->clSetKernelArg(attempt->kernel, next++, sizeof *results, &results[i]);
    for (cl_uint index = 0; !code && index < count; index++) {
        code = copy_argument(attempt, index);
        if (attempt->described->parameters[index] == 'v')
            continue;
        cl_ulong extent[2] = {0, 0};
        measure(attempt, index, extent);
        for (size_t i = 0; !code && i < COUNT_OF(extent); i++)
            code = driver->clSetKernelArg(attempt->kernel, next++, sizeof *extent, &extent[i]);
    }
    for (cl_uint first = 0; !code && first < count; first += CLB_TRAITS_PER_WORD) {
        cl_ulong word = argument_traits_word(checked->traits, first, count);
        code = driver->clSetKernelArg(attempt->kernel, next++, sizeof word, &word);
    }
    attempt->shadows.launch = attempt->launch;
    attempt->shadows.described = attempt->described;
    attempt->shadows.checked = attempt->checked;
    code = code ? code : shadow_launch_set_arguments(&attempt->shadows, attempt->kernel, next);
    return succeeded(attempt, code, "the arguments of its twin were set");
}

/* This is not left to the launch, because PoCL aborts there. */
static bool fits_local_memory(struct attempt *attempt)
{
    const struct launch *launch = attempt->launch;
    uint64_t used = launch->facts->local_memory, limit = launch->queue->device->limits.local_memory;
    size_t added = attempt->twin->needs.local_sink;
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        if (attempt->described->parameters[i] == 'l') {
            used += launch->arguments[i].size;
            added += attempt->described->local_padding;
        }
    }
    size_t own = added + (attempt->described->has_area ? CLB_AREA_HEADER : 0);
    /* A driver may align each local argument. */
    uint64_t taken = used + added + (launch->kernel->signature->count + 1) * LOCAL_ALIGNMENT;
    attempt->shadows.free_local = taken < limit ? limit - taken : 0;
    if (!used || !limit || used + own <= limit)
        return true;
    strbuf_printf(&attempt->why, "it takes %s of the device's %s of local memory", phrase_bytes(used).string,
                  phrase_bytes(limit).string);
    if (used <= limit)
        strbuf_printf(&attempt->why, ", and its twin needs %zu more", own);
    return false;
}

static cl_int enqueue_after(const struct attempt *attempt, cl_uint wait_count, const cl_event *wait_list)
{
    const struct work *work = &attempt->launch->work;
    cl_command_queue queue = attempt->launch->queue->object.handle;
    if (attempt->launch->is_task)
        return attempt->driver->clEnqueueTask(queue, attempt->kernel, wait_count, wait_list,
                                              &attempt->checked->launched);
    return attempt->driver->clEnqueueNDRangeKernel(
        queue, attempt->kernel, work->dimensions, work->has_offset ? work->offset : NULL,
        work->has_global ? work->global : NULL, work->has_local ? work->local : NULL, wait_count, wait_list,
        &attempt->checked->launched);
}

/* The twin also waits for the commands that get its shadows and its list of allocations ready. */
static cl_int enqueue_when_ready(struct attempt *attempt)
{
    struct strbuf *waits = &attempt->shadows.waits;
    cl_uint count = attempt->wait_count;
    if (!waits->length && !attempt->checked->allocation_count)
        return enqueue_after(attempt, count, attempt->wait_list);
    if ((count > 0) != (attempt->wait_list != NULL))
        return CL_INVALID_EVENT_WAIT_LIST;
    if (attempt->checked->allocation_count) {
        cl_event uploaded;
        cl_int code = svm_upload(attempt->checked, attempt->launch->queue->object.handle, attempt->kernel,
                                 &attempt->exec_info, &uploaded);
        if (code != CL_SUCCESS)
            return code;
        strbuf_append(waits, (const char *)&uploaded, sizeof(cl_event));
    }
    cl_event *events = waits->cut ? NULL : heap_alloc(count * sizeof(cl_event) + waits->length);
    if (!events)
        return CL_OUT_OF_HOST_MEMORY;
    if (count)
        memcpy(events, attempt->wait_list, count * sizeof(cl_event));
    memcpy(events + count, waits->bytes, waits->length);
    cl_int code = enqueue_after(attempt, count + waits->length / sizeof(cl_event), events);
    heap_free(events);
    return code;
}

/* The group size is not compared with CL_KERNEL_WORK_GROUP_SIZE, which on NVIDIA says little: the twin is
 * tried. */
static bool enqueue(struct attempt *attempt)
{
    cl_int code = enqueue_when_ready(attempt);
    attempt->reached_driver = true;
    if (succeeded(attempt, code, "its twin was launched"))
        return true;
    if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES)
        strbuf_add(&attempt->why, "; the twin needs more registers, so try a smaller work-group");
    return false;
}

/* A read gives exact counts, and shows at exit that its launch has finished. So only a kernel that is
 * launched often, and has recorded nothing, goes without. */
static bool may_be_mirrored(const struct checked_launch *checked)
{
    return !options.require_checked && twin_kernel_is_launched_often(checked->kernel) &&
           checked->space.mirror && !checked->kernel->has_recorded && !checked->footprint &&
           !checked->allocation_count;
}

static bool prepare_launch(struct attempt *attempt)
{
    const struct launch *launch = attempt->launch;
    const struct signature *signature = launch->kernel->signature;
    struct checked_launch *checked =
        heap_alloc(sizeof *checked + signature->count * (sizeof *checked->notes + sizeof *checked->traits));
    if (checked) {
        *checked = (struct checked_launch){.twin = attempt->twin,
                                           .kernel = attempt->described,
                                           .slots = attempt->described->slots,
                                           .in_order = launch->queue->in_order,
                                           .site = finding_launch_site(launch),
                                           .program_created = launch->kernel->program->object.created,
                                           .signature = signature,
                                           .work = launch->work};
        twin_pin(checked->twin);
        launch_take_notes(launch, checked->notes);
        checked->traits = (struct argument_traits *)(checked->notes + signature->count);
        argument_traits_take(launch, checked->traits);
        bool is_listed = svm_list(checked, launch->queue->object.context);
        footprints_plan(checked, attempt->described, attempt->footprint);
        if (is_listed &&
            result_pool_reserve(launch->queue,
                                checked_launch_result_bytes(checked) +
                                    (checked->allocation_count + 1) * sizeof(struct clb_allocation),
                                checked->twin->needs.global_sink, &checked->space)) {
            checked->is_mirrored = may_be_mirrored(checked);
            attempt->checked = checked;
            return true;
        }
        checked_launch_free(checked);
    }
    strbuf_add(
        &attempt->why,
        "there is no memory for its results; if many launches are in flight, call clFinish now and then");
    return false;
}

static bool set_exec_info(struct attempt *attempt)
{
    const struct strbuf *settings = &attempt->exec_info;
    cl_int code = settings->cut ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    struct exec_info setting;
    for (size_t at = 0; !code && kernel_next_exec_info(settings, &at, &setting);)
        code =
            attempt->driver->clSetKernelExecInfo(attempt->kernel, setting.name, setting.size, setting.value);
    return succeeded(attempt, code, "the settings of clSetKernelExecInfo were passed to its twin");
}

static bool launch_twin(struct attempt *attempt)
{
    kernel_copy_exec_info(attempt->launch->kernel, &attempt->exec_info);
    /* A setting cannot be taken back, so a kernel that gets any is not kept for other launches. */
    bool is_shared = !attempt->exec_info.length;
    cl_int code = CL_SUCCESS;
    attempt->kernel = is_shared ? atomic_exchange(&attempt->described->idle, NULL) : NULL;
    if (!attempt->kernel)
        attempt->kernel =
            attempt->driver->clCreateKernel(attempt->twin->program, attempt->described->name, &code);
    bool launched = succeeded(attempt, code, "its twin was created") && set_exec_info(attempt) &&
                    prepare_launch(attempt) && set_arguments(attempt) && enqueue(attempt);
    strbuf_free(&attempt->exec_info);
    shadow_launch_end(&attempt->shadows, launched);
    if (!launched && attempt->checked) {
        /* An upload may still be reading from the space, which is then not given back. */
        if (!attempt->checked->allocation_count)
            result_pool_give_back(&attempt->checked->space, false);
        checked_launch_free(attempt->checked);
    }
    cl_kernel spare =
        is_shared ? atomic_exchange(&attempt->described->idle, attempt->kernel) : attempt->kernel;
    if (spare)
        attempt->driver->clReleaseKernel(spare);
    return launched;
}

static bool find_twin(struct attempt *attempt)
{
    const struct launch *launch = attempt->launch;
    const struct signature *signature = launch->kernel->signature;
    if (!has_known_device(launch)) {
        strbuf_add(&attempt->why, "the queue's device is not one of those of its context");
        return false;
    }
    attempt->twin = program_twins_get(launch);
    if (!attempt->twin || !attempt->twin->program) {
        strbuf_add(&attempt->why,
                   attempt->twin ? strbuf_string(&attempt->twin->why) : "clblame ran out of memory");
        return false;
    }
    attempt->described = twin_find_kernel(attempt->twin, signature->name);
    if (attempt->described && strlen(attempt->described->parameters) == signature->count)
        return true;
    strbuf_add(&attempt->why, "the rewriter did not find it in the source");
    return false;
}

void bounds_log_refusal(const char *kernel, const char *why)
{
    log_notice("kernel \"%s\" runs unchecked: %s", kernel, why);
}

bool bounds_launch(const struct enqueue *command, cl_event *event, struct bounds_refusal *refusal,
                   struct launch_fills *fills)
{
    const struct launch *launch = command->launch;
    readback_collect_oldest();
    struct attempt attempt = {launch, launch->kernel->object.context->driver,
                              .wait_count = command->wait_count, .wait_list = command->wait_list,
                              .footprint = command->note->footprint};
    bool is_ready = find_twin(&attempt) && has_usable_arguments(&attempt);
    /* Only a twin can tell a footprint. */
    if (is_ready && !attempt.footprint &&
        launch_proof_holds(launch, attempt.twin, attempt.described, fills)) {
        command->note->is_harmless = launch_proof_is_harmless(launch, attempt.described);
        *refusal = (struct bounds_refusal){.is_proven = true};
        return false;
    }
    if (!is_ready || !fits_local_memory(&attempt) || !launch_twin(&attempt)) {
        *refusal = (struct bounds_refusal){intern(strbuf_string(&attempt.why)), !attempt.reached_driver};
        if (refusal->is_logged)
            bounds_log_refusal(launch->kernel->signature->name, strbuf_string(&attempt.why));
        if (attempt.twin && attempt.twin->program && attempt.twin->needs.has_state)
            log_complaint(
                "kernel \"%s\" does not share its program-scope variables with the checked kernels, so "
                "results may be wrong",
                launch->kernel->signature->name);
        strbuf_free(&attempt.why);
        return false;
    }
    counter_add(&twin_launches);
    twin_log_gaps(attempt.twin);
    if (event) {
        *event = attempt.checked->launched;
        /* The program will release its event, so it cannot share one that we hold only once. */
        if (attempt.driver->clRetainEvent(*event) != CL_SUCCESS)
            attempt.driver->clEnqueueMarkerWithWaitList(launch->queue->object.handle, 1,
                                                        &attempt.checked->launched, event);
    }
    readback_start(attempt.checked, launch->queue->object.handle);
    return true;
}
