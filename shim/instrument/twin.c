#include "instrument/twin.h"

#include "common/device_abi.h"
#include "common/heap.h"
#include "report/log.h"
#include "report/unchecked.h"

enum { MOST_GAPS_LOGGED = 8, FEW_LAUNCHES = 16 };

struct twin *twin_new(const struct context *context, unsigned device_index)
{
    struct twin *twin = heap_alloc(sizeof *twin);
    if (!twin)
        return NULL;
    twin->pins = 1;
    twin->target =
        (struct build_target){context->driver, context->object.handle, context->devices[device_index].handle,
                              context->devices[device_index].device, context_is_concurrent(context)};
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
    if (twin->source_owner) {
        twin_unpin(twin->source_owner);
    } else {
        for (unsigned i = 0; i < twin->source_count; i++)
            rewritten_source_free(&twin->sources[i]);
        heap_free(twin->sources);
    }
    for (unsigned i = 0; i < twin->kernel_count; i++)
        heap_free(twin->kernels[i].proofs);
    heap_free(twin->kernels);
    strbuf_free(&twin->why);
    strbuf_free(&twin->recipe);
    heap_free(twin);
}

void twin_discard(struct twin *twin)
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

bool twin_kernel_is_launched_often(struct twin_kernel *kernel)
{
    return kernel->launches >= FEW_LAUNCHES || kernel->launches++ >= FEW_LAUNCHES;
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

void twin_row(const struct twin *twin, uint32_t site, uint32_t number, struct protocol_row *row)
{
    const struct rewritten_source *source = source_of(twin, site);
    struct protocol_row next;
    for (size_t at = 0; source && PROTOCOL_NEXT(&source->reply, &at, &next);)
        if (number-- == 0)
            *row = next;
}

void twin_log_gaps(struct twin *twin)
{
    twin = twin->source_owner ? twin->source_owner : twin;
    if (twin->gaps_logged || atomic_exchange(&twin->gaps_logged, true))
        return;
    unsigned count = 0;
    struct protocol_gap gap;
    for (unsigned i = 0; i < twin->source_count; i++)
        for (size_t at = 0; PROTOCOL_NEXT(&twin->sources[i].reply, &at, &gap);)
            unchecked_note_site(++count > MOST_GAPS_LOGGED, "%s:%d: %s", gap.file, (int)gap.line, gap.what);
    if (count > MOST_GAPS_LOGGED)
        log_notice("not checked: %u more such places in that program", count - MOST_GAPS_LOGGED);
}
