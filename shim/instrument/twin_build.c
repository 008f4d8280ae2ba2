#include "instrument/twin_build.h"

#include "common/clock.h"
#include "common/device_abi.h"
#include "common/heap.h"
#include "common/options.h"
#include "instrument/recipe.h"

enum { MOST_SOURCES = CLB_UNIT_MASK + 1, MOST_SLOTS = 512 };

static void merge_needs(struct protocol_twin *all, const struct protocol_twin *one)
{
    if (one->global_sink > all->global_sink)
        all->global_sink = one->global_sink;
    if (one->local_sink > all->local_sink)
        all->local_sink = one->local_sink;
    all->needs_lookup |= one->needs_lookup;
    all->has_unknown_objects |= one->has_unknown_objects;
    all->has_state |= one->has_state;
    all->hides_writes |= one->hides_writes;
}

/* A site can take two slots for its bounds: one for being outside, and one for being misaligned. Other checks
 * have more kinds of record, of which few ever meet at one site. */
static struct twin_kernel read_kernel(const struct rewritten_source *source, unsigned index,
                                      unsigned all_sites)
{
    const struct protocol_kernel *record = &source->kernels[index];
    struct twin_kernel kernel = {record->name,
                                 record->traits,
                                 record->parameters,
                                 .slots = source->shadow_count ? 8 : 1,
                                 .local_padding = record->local_padding,
                                 .has_area = record->has_area};
    while (kernel.slots < MOST_SLOTS && kernel.slots / 2 < (record->makes_calls ? all_sites : record->sites))
        kernel.slots *= 2;
    for (unsigned i = 0; i < source->shadow_count; i++)
        if (strcmp(source->shadows[i].kernel, record->name) == 0 && !kernel.shadow_count++)
            kernel.shadows = &source->shadows[i];
    for (unsigned i = 0; !kernel.steps && i < source->step_count; i++) {
        if (strcmp(source->steps[i].kernel, record->name) == 0) {
            kernel.steps = &source->steps[i];
            kernel.step_room = source->step_count - i;
        }
    }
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
            twin->kernels[twin->kernel_count++] = read_kernel(&twin->sources[i], j, sites);
    return twin->kernels != NULL;
}

/* NVIDIA's compiler takes as many registers as it likes, and the driver then refuses a large group. Checks
 * with shadows need many, so there the twin gets the share of a work-item in the largest group: 64K over
 * 1,024. */
static const char *register_limit(const struct twin *twin, const struct rewritten_source *source)
{
    bool is_wanted = twin->target.device->is_nvidia && source->shadow_count;
    return is_wanted && !strstr(strbuf_string(&source->options), "-cl-nv-maxrregcount")
               ? " -cl-nv-maxrregcount=64"
               : "";
}

static cl_program compile_source(const struct twin *twin, unsigned index, bool to_link, struct strbuf *error)
{
    struct strbuf source = {0};
    /* runtime/core.cl in the rewriter explains these. They depend on all the sources of a linked program. */
    strbuf_printf(&source, "#define __CLB_UNIT %u\n", index);
    strbuf_printf(&source, "#define __CLB_LOCAL_SINK %zu\n", (size_t)twin->needs.local_sink);
    strbuf_printf(&source, "#define __CLB_LOOKUP %d\n", twin->needs.needs_lookup != 0);
    strbuf_printf(&source, "#define __CLB_UNKNOWN_OBJECTS %d\n", twin->needs.has_unknown_objects != 0);
    strbuf_printf(&source, "#define __CLB_CHECK_FLAGS %d\n", !!(twin->extras & EXTRA_FORBIDDEN_ACCESS));
    strbuf_printf(&source, "#define __CLB_MAY_OVERLAP %d\n", !!(twin->extras & EXTRA_OVERLAPS));
    struct protocol_called_kernel called;
    for (unsigned i = 0; i < twin->source_count; i++)
        for (size_t at = 0; PROTOCOL_NEXT(&twin->sources[i].reply, &at, &called);)
            strbuf_printf(&source, "#define __CLB_CALLS_%s\n", called.name);
    const struct rewritten_source *rewritten = &twin->sources[index];
    strbuf_add(&source, rewritten->twin.code);
    struct strbuf flags = {0};
    strbuf_printf(&flags, "%s%s", strbuf_string(&rewritten->options), register_limit(twin, rewritten));
    source.cut |= flags.cut;
    cl_program program = private_build_compile(&twin->target, &source, strbuf_string(&flags), to_link, error);
    strbuf_free(&flags);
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

static bool is_rusticl_22(const struct device *device)
{
    return strstr(device->platform_name, "rusticl") && strncmp(device->driver_version, "22.", 3) == 0;
}

/* Libraries are taken apart: all sources go into one link. */
static bool rewrite_sources(struct twin *twin)
{
    struct recipe_item item;
    unsigned count = recipe_count(&twin->recipe, RECIPE_SOURCE, NULL);
    if (recipe_count(&twin->recipe, RECIPE_MISSING, &item))
        strbuf_add(&twin->why, item.name);
    else if ((options.races || options.uninitialized) && is_rusticl_22(twin->target.device))
        strbuf_add(&twin->why, "the compiler of rusticl 22 crashes or hangs on the checks of --races and "
                               "--uninitialized; use --bounds alone there");
    else if (count > MOST_SOURCES)
        strbuf_printf(&twin->why, "it is linked from more than %d sources", MOST_SOURCES);
    else if (count && !twin->recipe.cut)
        twin->sources = heap_alloc(count * sizeof *twin->sources);
    if (!twin->sources)
        return false;
    for (size_t at = 0, start = 0; recipe_next(&twin->recipe, &at, &item); start = at)
        if (item.kind == RECIPE_SOURCE &&
            !rewritten_source_make(&twin->sources[twin->source_count++], &twin->target, &twin->recipe, start,
                                   &twin->why))
            return false;
    for (unsigned i = 0; i < twin->source_count; i++)
        merge_needs(&twin->needs, &twin->sources[i].twin);
    /* A further twin would not share the program's variables. */
    if (twin->needs.has_state)
        twin->extras |= EXTRA_FORBIDDEN_ACCESS | EXTRA_OVERLAPS;
    return list_kernels(twin);
}

void twin_build_share_sources(struct twin *twin, struct twin *first)
{
    twin_pin(first);
    twin->source_owner = first;
    twin->sources = first->sources;
    twin->source_count = first->source_count;
    twin->needs = first->needs;
    twin->target = first->target;
    if (twin->recipe.cut || !list_kernels(twin))
        strbuf_add(&twin->why, "clblame ran out of memory");
}

void twin_build_rewrite(struct twin *twin)
{
    if (twin->kernels || twin->why.length)
        return;
    uint64_t start = clock_now();
    if (!rewrite_sources(twin) && !twin->why.length)
        strbuf_add(&twin->why, "clblame ran out of memory");
    twin->rewrite_time = clock_now() - start;
}

void twin_build_compile(struct twin *twin)
{
    struct strbuf error = {0};
    struct recipe_item link;
    uint64_t start = clock_now();
    if (twin->kernels) {
        twin->program = recipe_count(&twin->recipe, RECIPE_LINK, &link)
                            ? link_sources(twin, link.name, &error)
                            : compile_source(twin, 0, false, &error);
        twin->compile_time = clock_now() - start;
    }
    if (twin->kernels && !twin->program)
        strbuf_printf(&twin->why,
                      "the driver did not build its twin (%s); please report this, with the kernel's source",
                      strbuf_string(&error));
    strbuf_free(&error);
    strbuf_free(&twin->recipe);
}
