#include "instrument/twin.h"

#include "common/clock.h"
#include "common/device_abi.h"
#include "common/heap.h"
#include "report/log.h"
#include "report/render_json.h"

#include <pthread.h>

enum { MOST_SOURCES = CLB_UNIT_MASK + 1, MOST_SLOTS = 512, MOST_GAPS_LOGGED = 8 };

/* The attachment of a program. */
struct twins {
    struct attachment attachment;
    unsigned count;
    struct twin *_Atomic by_device[];
};

static bool has_source(const struct program *program, struct strbuf *why)
{
    if (!program)
        strbuf_add(why, "it was linked from a program that clblame did not see being made");
    else if (program->made_from == FROM_BINARY)
        strbuf_add(
            why,
            "its program was made from a binary, which has no source to check; if that came from a cache, "
            "turn the cache off: PYOPENCL_NO_CACHE=1 for pyopencl, OPENCV_OPENCL_CACHE_ENABLE=0 for OpenCV");
    else if (program->made_from == FROM_IL)
        strbuf_add(why, "its program was made from IL, which has no source to check; build it from OpenCL C");
    else if (program->made_from == FROM_BUILT_IN)
        strbuf_add(why, "it is built into the device");
    return program && (program->made_from == FROM_SOURCE || program->made_from == FROM_LINK);
}

static size_t count_sources(const struct program *program)
{
    size_t count = !program || program->made_from != FROM_LINK;
    for (unsigned i = 0; program && program->made_from == FROM_LINK && i < program->part_count; i++)
        count += count_sources(program->parts[i].program);
    return count;
}

/* Libraries are taken apart: all sources go into one link. */
static bool add_sources(struct twin *twin, const struct program *program, bool is_alone)
{
    if (!has_source(program, &twin->why))
        return false;
    if (program->made_from == FROM_SOURCE)
        return rewritten_source_make(&twin->sources[twin->source_count++], &twin->target, program, is_alone,
                                     &twin->why);
    for (unsigned i = 0; i < program->part_count; i++)
        if (!add_sources(twin, program->parts[i].program, is_alone))
            return false;
    return true;
}

static void merge_needs(struct protocol_twin *all, const struct protocol_twin *one)
{
    if (one->global_sink > all->global_sink)
        all->global_sink = one->global_sink;
    if (one->local_sink > all->local_sink)
        all->local_sink = one->local_sink;
    all->needs_lookup |= one->needs_lookup;
    all->has_unknown_objects |= one->has_unknown_objects;
    all->has_state |= one->has_state;
}

/* A site can take two slots: one for being out of bounds, and one for being misaligned. */
static struct twin_kernel read_kernel(const struct protocol_kernel *record, unsigned all_sites)
{
    struct twin_kernel kernel = {record->name, record->parameters, .slots = 1};
    while (kernel.slots < MOST_SLOTS && kernel.slots / 2 < (record->makes_calls ? all_sites : record->sites))
        kernel.slots *= 2;
    return kernel;
}

static bool list_kernels(struct twin *twin)
{
    unsigned count = 0, sites = 0;
    for (unsigned i = 0; i < twin->source_count; i++) {
        count += twin->sources[i].kernel_count;
        sites += twin->sources[i].site_count;
    }
    twin->kernels = heap_alloc((count + 1) * sizeof *twin->kernels);
    for (unsigned i = 0; twin->kernels && i < twin->source_count; i++)
        for (unsigned j = 0; j < twin->sources[i].kernel_count; j++)
            twin->kernels[twin->kernel_count++] = read_kernel(&twin->sources[i].kernels[j], sites);
    return twin->kernels != NULL;
}

static cl_program compile_source(const struct twin *twin, unsigned index, bool to_link, struct strbuf *error)
{
    struct strbuf source = {0};
    /* runtime/core.cl in the rewriter explains these. They depend on all the sources of a linked program. */
    strbuf_printf(&source, "#define __CLB_UNIT %u\n", index);
    strbuf_printf(&source, "#define __CLB_LOCAL_SINK %zu\n", (size_t)twin->needs.local_sink);
    strbuf_printf(&source, "#define __CLB_LOOKUP %d\n", twin->needs.needs_lookup != 0);
    strbuf_printf(&source, "#define __CLB_UNKNOWN_OBJECTS %d\n", twin->needs.has_unknown_objects != 0);
    struct protocol_called_kernel called;
    for (unsigned i = 0; i < twin->source_count; i++)
        for (size_t at = 0; PROTOCOL_NEXT(&twin->sources[i].reply, &at, &called);)
            strbuf_printf(&source, "#define __CLB_CALLS_%s\n", called.name);
    const struct rewritten_source *rewritten = &twin->sources[index];
    strbuf_add(&source, rewritten->twin.code);
    cl_program program =
        private_build_compile(&twin->target, &source, strbuf_string(&rewritten->options), to_link, error);
    strbuf_free(&source);
    return program;
}

static cl_program link_sources(const struct twin *twin, const char *link_options, struct strbuf *error)
{
    cl_program parts[MOST_SOURCES], linked = NULL;
    unsigned count = 0;
    while (count < twin->source_count && (parts[count] = compile_source(twin, count, true, error)))
        count++;
    if (count == twin->source_count)
        linked = private_build_link(&twin->target, parts, count, link_options, error);
    while (count)
        twin->target.driver->clReleaseProgram(parts[--count]);
    return linked;
}

static void build(struct twin *twin, const struct program *program)
{
    size_t count = count_sources(program);
    if (count > MOST_SOURCES) {
        strbuf_printf(&twin->why, "it is linked from more than %d sources", MOST_SOURCES);
        return;
    }
    twin->sources = heap_alloc((count + 1) * sizeof *twin->sources);
    if (!twin->sources || !add_sources(twin, program, count == 1) || !list_kernels(twin))
        return;
    for (unsigned i = 0; i < twin->source_count; i++)
        merge_needs(&twin->needs, &twin->sources[i].twin);
    struct strbuf error = {0};
    uint64_t start = clock_now();
    twin->program = program->made_from == FROM_LINK
                        ? link_sources(twin, strbuf_string(&program->options), &error)
                        : compile_source(twin, 0, false, &error);
    twin->compile_time = clock_now() - start;
    if (!twin->program)
        strbuf_printf(&twin->why,
                      "the driver did not build its twin (%s); please report this, with the kernel's source",
                      strbuf_string(&error));
    strbuf_free(&error);
}

/* For the JSON log alone: the text log speaks of a kernel only when it runs unchecked. */
static void log_twin(const struct twin *twin, const struct program *program, uint64_t time)
{
    size_t kernels = twin->kernel_count;
    if (!twin->program)
        twin->target.driver->clGetProgramInfo(program->object.handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels,
                                              &kernels, NULL);
    struct strbuf none = {0}, json = {0};
    render_json_start(&json, "twin");
    json_write_number(&json, "kernels", kernels);
    json_write_string(&json, "refusal", twin->program ? NULL : strbuf_string(&twin->why));
    json_write_number(&json, "rewrite_nanoseconds", time - twin->compile_time);
    json_write_number(&json, "compile_nanoseconds", twin->compile_time);
    strbuf_add(&json, "}\n");
    log_write(&none, &json, NULL);
}

static struct twin *twin_new(const struct program *program, unsigned device_index)
{
    const struct context *context = program->object.context;
    struct twin *twin = heap_alloc(sizeof *twin);
    if (!twin)
        return NULL;
    twin->pins = 1;
    twin->target =
        (struct build_target){context->driver, context->object.handle, context->devices[device_index].handle,
                              context->devices[device_index].device};
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    uint64_t start = clock_now();
    build(twin, program);
    pthread_setcancelstate(cancel_state, NULL);
    if (!twin->program && !twin->why.length)
        strbuf_add(&twin->why, "clblame ran out of memory");
    log_twin(twin, program, clock_now() - start);
    return twin;
}

void twin_pin(struct twin *twin)
{
    twin->pins++;
}

void twin_unpin(struct twin *twin)
{
    if (--twin->pins > 0)
        return;
    for (unsigned i = 0; i < twin->source_count; i++)
        rewritten_source_free(&twin->sources[i]);
    heap_free(twin->sources);
    heap_free(twin->kernels);
    strbuf_free(&twin->why);
    heap_free(twin);
}

static void discard(struct twin *twin)
{
    if (!twin)
        return;
    for (unsigned i = 0; i < twin->kernel_count; i++)
        if (twin->kernels[i].idle)
            twin->target.driver->clReleaseKernel(twin->kernels[i].idle);
    if (twin->program)
        twin->target.driver->clReleaseProgram(twin->program);
    twin_unpin(twin);
}

static void drop_twins(struct attachment *attachment)
{
    struct twins *twins = (struct twins *)attachment;
    for (unsigned i = 0; i < twins->count; i++)
        discard(twins->by_device[i]);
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

struct twin *twin_get(struct program *program, unsigned device_index)
{
    struct twins *twins = twins_of(program);
    if (!twins)
        return NULL;
    struct twin *present = twins->by_device[device_index];
    struct twin *fresh = present ? NULL : twin_new(program, device_index);
    if (fresh && atomic_compare_exchange_strong(&twins->by_device[device_index], &present, fresh))
        return fresh;
    discard(fresh);
    return present;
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

void twin_build_all(struct program *program)
{
    /* With kernels, this is a build whose callback has already launched one: that twin is the current one. */
    struct attachment *stale =
        program->object.holds > 1 ? NULL : atomic_exchange(&program->object.attachment, NULL);
    if (stale)
        stale->drop(stale);
    const struct context *context = program->object.context;
    for (unsigned i = 0; i < context->device_count; i++)
        if (is_executable(program, context->devices[i].handle))
            twin_get(program, i);
}

struct twin_kernel *twin_find_kernel(const struct twin *twin, const char *name)
{
    for (unsigned i = 0; i < twin->kernel_count; i++)
        if (strcmp(twin->kernels[i].name, name) == 0)
            return &twin->kernels[i];
    return NULL;
}

static const struct rewritten_source *source_of(const struct twin *twin, uint32_t id)
{
    unsigned index = id >> CLB_UNIT_SHIFT & CLB_UNIT_MASK;
    return index < twin->source_count ? &twin->sources[index] : NULL;
}

const struct protocol_site *twin_site(const struct twin *twin, uint32_t id)
{
    const struct rewritten_source *source = source_of(twin, id);
    unsigned index = id & CLB_INDEX_MASK;
    return source && index < source->site_count ? &source->sites[index] : NULL;
}

const struct protocol_object *twin_object(const struct twin *twin, uint32_t id)
{
    const struct rewritten_source *source = source_of(twin, id);
    unsigned index = id & CLB_INDEX_MASK;
    return source && index < source->object_count ? &source->objects[index] : NULL;
}

void twin_log_gaps(struct twin *twin)
{
    if (twin->gaps_logged || atomic_exchange(&twin->gaps_logged, true))
        return;
    unsigned count = 0;
    struct protocol_gap gap;
    for (unsigned i = 0; i < twin->source_count; i++)
        for (size_t at = 0; PROTOCOL_NEXT(&twin->sources[i].reply, &at, &gap);)
            if (++count <= MOST_GAPS_LOGGED)
                log_notice("not checked: %s:%d: %s", gap.file, (int)gap.line, gap.what);
    if (count > MOST_GAPS_LOGGED)
        log_notice("not checked: %u more such places in that program", count - MOST_GAPS_LOGGED);
}
