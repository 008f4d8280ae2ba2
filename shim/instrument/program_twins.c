#include "instrument/program_twins.h"

#include "base/thread.h"
#include "common/clock.h"
#include "common/heap.h"
#include "common/options.h"
#include "instrument/argument_traits.h"
#include "instrument/program_recipe.h"
#include "instrument/twin_build.h"
#include "report/log.h"
#include "report/render_json.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define SLOW_BUILD (5 * SECOND)

struct slot {
    struct twin *_Atomic ready;
    struct twin *pending; /* rewritten ahead of its launch, or being built */
    bool is_building, is_rewritten_ahead;
};

/* The attachment of a program. */
struct twins {
    struct attachment attachment;
    unsigned count;
    struct slot by_device[][EXTRA_SETS]; /* by the extras that were missing in the first */
};

/* A build on its thread. If the launch gives up on it, that thread frees it and the twin. */
struct job {
    struct twin *twin;
    bool is_done, is_given_up;
};

/* Guards the slots, the jobs, and the count of those given up that are still running in that process. */
static struct lock lock;
static struct condition changed;
static unsigned given_up_count;
static pid_t given_up_in;

static void drop_twins(struct attachment *attachment)
{
    struct twins *twins = (struct twins *)attachment;
    for (unsigned i = 0; i < twins->count; i++) {
        for (unsigned set = 0; set < EXTRA_SETS; set++) {
            twin_discard(twins->by_device[i][set].ready);
            twin_discard(twins->by_device[i][set].pending);
        }
    }
    heap_free(twins);
}

static struct twins *twins_of(struct program *program)
{
    struct attachment *present = program->object.attachment;
    unsigned count = program->object.context->device_count;
    struct twins *fresh = present ? NULL : heap_alloc(sizeof *fresh + count * sizeof *fresh->by_device);
    if (!fresh)
        return (struct twins *)present;
    fresh->attachment.drop = drop_twins;
    fresh->count = count;
    if (atomic_compare_exchange_strong(&program->object.attachment, &present, &fresh->attachment))
        return fresh;
    heap_free(fresh);
    return (struct twins *)present;
}

static struct twin *new_with_recipe(struct program *program, unsigned device_index)
{
    struct twin *twin = twin_new(program->object.context, device_index);
    if (twin)
        program_recipe_add(&twin->recipe, program, device_index);
    return twin;
}

static void build(struct twin *twin)
{
    twin_build_rewrite(twin);
    twin_build_compile(twin);
}

static void run_job(void *argument)
{
    struct job *job = argument;
    struct build_target target = job->twin->target;
    build(job->twin);
    lock_take(&lock);
    bool is_given_up = job->is_given_up;
    job->is_done = true;
    condition_signal(&changed);
    lock_drop(&lock);
    if (!is_given_up)
        return;
    twin_discard(job->twin);
    heap_free(job);
    target.driver->clReleaseContext(target.context);
    lock_take(&lock);
    given_up_count--;
    condition_signal(&changed);
    lock_drop(&lock);
}

/* OpenCL cannot cancel a build, and a compiler crashes if its library's destructors run beside it. */
static void await_given_up_builds(void)
{
    if (given_up_in != getpid() || lock_depth)
        return;
    lock_take(&lock);
    bool any = given_up_count;
    lock_drop(&lock);
    if (any)
        log_complaint("the program has ended, and waits for the driver to finish a twin that was given up");
    lock_take(&lock);
    while (given_up_count)
        condition_wait(&changed, &lock, clock_now() + SECOND);
    lock_drop(&lock);
}

static bool await_job(struct job *job, uint64_t deadline, bool then_give_up)
{
    lock_take(&lock);
    while (!job->is_done && condition_wait(&changed, &lock, deadline))
        continue;
    bool is_done = job->is_done;
    if (!is_done && then_give_up) {
        job->is_given_up = true;
        given_up_count++;
        given_up_in = getpid();
    }
    lock_drop(&lock);
    return is_done;
}

static void take_linker_lock(void *unused, atomic_uint *progress)
{
    (void)unused;
    dladdr(progress, &(Dl_info){0});
}

/* False if the limit passed, and the twin then belongs to the thread. */
static bool build_in_time(struct twin *twin, const char *kernel_name)
{
    /* Compilers load libraries, which no other thread can do while this one is in a library's constructor. */
    struct job *job =
        thread_run_job("clblame-twin", take_linker_lock, NULL, SECOND) ? heap_alloc(sizeof *job) : NULL;
    struct build_target target = twin->target;
    if (job)
        job->twin = twin;
    /* A build that is given up may outlast the program's own references. */
    bool is_retained = job && target.driver->clRetainContext(target.context) == CL_SUCCESS;
    uint64_t start = clock_now(), limit = options.twin_seconds ? options.twin_seconds : UINT64_MAX - start;
    if (!is_retained || !thread_start("clblame-twin", run_job, job)) {
        build(twin);
    } else {
        if (limit > SLOW_BUILD && !await_job(job, start + SLOW_BUILD, false))
            log_complaint("the twin of kernel \"%s\" has taken %s to build so far; CLBLAME_TWIN_SECONDS says "
                          "when to give up",
                          kernel_name, phrase_seconds(SLOW_BUILD).string);
        if (!await_job(job, start + limit, true))
            return false;
    }
    if (is_retained)
        target.driver->clReleaseContext(target.context);
    heap_free(job);
    return true;
}

static struct twin *give_up(const struct kernel *kernel, unsigned device_index)
{
    struct phrase limit = phrase_seconds(options.twin_seconds);
    log_complaint(
        "the twin of kernel \"%s\" was not built in %s, so the kernels of its program run unchecked; "
        "raise CLBLAME_TWIN_SECONDS to wait longer",
        kernel->signature->name, limit.string);
    /* Handlers run in reverse order, so this one comes before all that the driver has registered. */
    atexit(await_given_up_builds);
    struct twin *twin = twin_new(kernel->object.context, device_index);
    if (twin) {
        strbuf_printf(&twin->why, "its twin was not built in %s; CLBLAME_TWIN_SECONDS sets that limit",
                      limit.string);
        twin->compile_time = options.twin_seconds;
    }
    return twin;
}

/* For the JSON log alone: the text log speaks of a kernel only when it runs unchecked. */
static void log_twin(const struct twin *twin, const struct program *program)
{
    size_t kernels = twin->kernel_count;
    if (!twin->program)
        twin->target.driver->clGetProgramInfo(program->object.handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels,
                                              &kernels, NULL);
    struct strbuf none = {0}, json = {0};
    render_json_start(&json, "twin");
    json_write_number(&json, "kernels", kernels);
    json_write_string(&json, "refusal", twin->program ? NULL : strbuf_string(&twin->why));
    json_write_number(&json, "rewrite_nanoseconds", twin->rewrite_time);
    json_write_number(&json, "compile_nanoseconds", twin->compile_time);
    strbuf_add(&json, "}\n");
    log_write(&none, &json, NULL);
}

/* True if this thread is to fill the slot; it then takes over the twin that is pending, if any. */
static bool claim(struct slot *slot, struct twin **pending)
{
    lock_take(&lock);
    while (slot->is_building)
        condition_wait(&changed, &lock, clock_now() + SECOND);
    bool is_claimed = slot->is_building = !slot->ready;
    *pending = slot->pending;
    slot->pending = NULL;
    lock_drop(&lock);
    return is_claimed;
}

static void fill(struct slot *slot, struct twin *ready, struct twin *pending)
{
    lock_take(&lock);
    slot->ready = ready;
    slot->pending = pending;
    slot->is_building = false;
    condition_signal(&changed);
    lock_drop(&lock);
}

/* A twin that is made here has those extras, and the sources of `source_owner` if there is one. */
static struct twin *twin_in(struct slot *slot, const struct launch *launch, unsigned extras,
                            struct twin *source_owner)
{
    const struct kernel *kernel = launch->kernel;
    unsigned device_index = launch->queue->device_index;
    struct twin *twin;
    if (slot->ready || !claim(slot, &twin))
        return slot->ready;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!twin)
        twin = new_with_recipe(kernel->program, device_index);
    if (twin)
        twin->extras |= extras;
    if (twin && source_owner)
        twin_build_share_sources(twin, source_owner);
    if (twin && !build_in_time(twin, kernel->signature->name))
        twin = give_up(kernel, device_index);
    if (twin)
        log_twin(twin, kernel->program);
    fill(slot, twin, NULL);
    pthread_setcancelstate(cancel_state, NULL);
    return twin;
}

/* Footprints take another rewriting. That is left undone where it would lose the values of the program's
 * variables, or would need files that may have gone. */
static bool lacks_footprints(const struct slot *first, const struct context *context)
{
    return !first->ready->target.is_concurrent && !first->ready->needs.has_state &&
           !first->is_rewritten_ahead && context_is_concurrent(context);
}

struct twin *program_twins_get(const struct launch *launch)
{
    struct twins *twins = twins_of(launch->kernel->program);
    if (!twins)
        return NULL;
    struct slot *slots = twins->by_device[launch->queue->device_index];
    unsigned wanted = options.races && launch_has_overlap(launch) ? EXTRA_OVERLAPS : 0;
    struct twin *first = twin_in(slots, launch, wanted, NULL);
    if (!first || !first->program)
        return first;
    const struct twin_kernel *described = twin_find_kernel(first, launch->kernel->signature->name);
    if (described && argument_traits_may_forbid(launch, described->traits))
        wanted |= EXTRA_FORBIDDEN_ACCESS;
    if (lacks_footprints(slots, launch->kernel->object.context))
        wanted |= EXTRA_FOOTPRINTS;
    unsigned missing = wanted & ~first->extras;
    if (!missing)
        return first;
    return twin_in(&slots[missing], launch, first->extras | missing,
                   missing & EXTRA_FOOTPRINTS ? NULL : first);
}

static bool is_executable(const struct program *program, cl_device_id device)
{
    const struct driver *driver = program->object.context->driver;
    cl_build_status status = CL_BUILD_NONE;
    driver->clGetProgramBuildInfo(program->object.handle, device, CL_PROGRAM_BUILD_STATUS, sizeof status,
                                  &status, NULL);
    return (status == CL_BUILD_SUCCESS || status == CL_BUILD_IN_PROGRESS) &&
           !strstr(strbuf_string(&program->options), "-create-library");
}

static bool has_computed_include(struct program *program, unsigned device_index)
{
    struct strbuf recipe = {0};
    program_recipe_add(&recipe, program, device_index);
    bool has_one = recipe_count(&recipe, RECIPE_COMPUTED, NULL);
    strbuf_free(&recipe);
    return has_one;
}

/* Only the rewriter can tell which files a macro names, so it has to run while they are still there. */
static void rewrite_ahead(struct program *program)
{
    const struct context *context = program->object.context;
    struct twins *twins = twins_of(program);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    for (unsigned i = 0; twins && i < context->device_count; i++) {
        struct twin *twin;
        if (!has_computed_include(program, i) || !is_executable(program, context->devices[i].handle) ||
            !claim(twins->by_device[i], &twin))
            continue;
        twins->by_device[i]->is_rewritten_ahead = true;
        twin = twin ? twin : new_with_recipe(program, i);
        if (twin)
            twin_build_rewrite(twin);
        fill(twins->by_device[i], NULL, twin);
    }
    pthread_setcancelstate(cancel_state, NULL);
}

void program_twins_note_build(struct program *program)
{
    /* With kernels, this is a build whose callback has already launched one: that twin is the current one. */
    struct attachment *stale =
        program->object.holds > 1 ? NULL : atomic_exchange(&program->object.attachment, NULL);
    if (stale)
        stale->drop(stale);
    program_recipe_note(program);
    if (program->made_from != FROM_BINARY)
        rewrite_ahead(program);
}
