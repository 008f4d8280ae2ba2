#include "check/misfit.h"

#include "check/checker.h"

#include <inttypes.h>

static const char *const host_layouts[] = {
    [HOST_PLAIN] =
        "each vector as a plain array (a vector is aligned to its size, and one of 3 takes the room of 4)",
    [HOST_PACKED] = "no padding",
    [HOST_NARROW] = "32 bits in place of 64 (float for double, int for long or size_t)",
    [HOST_LAYOUT_COUNT] = "other fields or padding",
};

static void add_fields(struct finding *finding, const char *fields)
{
    if (*fields)
        finding_detail(finding, "the kernel's fields, with their offsets (and sizes): %s", fields);
}

void misfit_add_value(struct finding *finding, const struct protocol_parameter *parameter, uint64_t given)
{
    add_fields(finding, parameter->fields);
    for (enum host_layout layout = 0; layout < HOST_LAYOUT_COUNT; layout++)
        if (given && given == (uint64_t)parameter->host_sizes.of[layout]) {
            finding_detail(finding, "%s is its size with %s", phrase_bytes(given).string,
                           host_layouts[layout]);
            break;
        }
    if (*parameter->fields)
        finding_next(
            finding,
            "give the host's struct the same fields, with the cl_ types such as cl_float3 and cl_ulong");
}

void misfit_add(struct finding *finding, const struct misfit *misfit)
{
    struct phrase type = signature_element_type(&misfit->signature->at[misfit->index]);
    finding_detail(finding, "%s takes %s in the kernel, and %s with %s", type.string,
                   phrase_bytes(misfit->size).string, phrase_bytes(misfit->host_size).string,
                   host_layouts[misfit->layout]);
    add_fields(finding, misfit->fields);
    finding_next(finding,
                 "the buffer seems made for elements of %s: give the host's the %s and the layout of the "
                 "kernel's %s%s",
                 phrase_bytes(misfit->host_size).string, phrase_bytes(misfit->size).string, type.string,
                 misfit->layout == HOST_PLAIN && !*misfit->fields ? ", or use vload3 and vstore3" : "");
}

void misfit_describe(struct finding *finding, const struct misfit *misfit)
{
    finding_say(
        finding, "a buffer of %s fits %" PRIu64 " elements of %s, but %s of kernel \"%s\" has elements of %s",
        phrase_bytes(misfit->extent).string, misfit->extent / misfit->host_size,
        phrase_bytes(misfit->host_size).string, signature_label(misfit->signature, misfit->index).string,
        misfit->signature->name, phrase_bytes(misfit->size).string);
    misfit_add(finding, misfit);
}

uint64_t misfit_count_in(const unsigned char *value, size_t size)
{
    uint64_t count = 0;
    if (size == sizeof(uint32_t) || size == sizeof count)
        memcpy(&count, value, size);
    return count;
}

static bool is_named(uint64_t count, const struct signature *signature, const struct argument_note *notes)
{
    for (unsigned i = 0; i < signature->count; i++) {
        uint64_t one = notes[i].passed == PASSED_VALUE ? misfit_count_in(notes[i].value, notes[i].size) : 0;
        for (unsigned j = 0; one && j <= i; j++)
            if (one == count ||
                (notes[j].passed == PASSED_VALUE &&
                 capped_multiply(one, misfit_count_in(notes[j].value, notes[j].size)) == count))
                return true;
    }
    return false;
}

bool misfit_holds(struct misfit *misfit, uint64_t count)
{
    if (count < 2 || misfit->extent % count || misfit->extent / count >= misfit->size)
        return false;
    misfit->host_size = misfit->extent / count;
    for (misfit->layout = 0; misfit->layout < HOST_LAYOUT_COUNT; misfit->layout++)
        if (misfit->host_size == (uint64_t)misfit->host_sizes.of[misfit->layout])
            return true;
    return *misfit->fields && misfit->extent % misfit->size;
}

/* A plain mistake in an index misses few elements, or a number that has nothing to do with the other size. */
bool misfit_explains(struct misfit *misfit, const struct overrun *overrun)
{
    uint64_t items = checker_work_items(overrun->work), held = misfit->extent / misfit->size;
    for (enum host_layout layout = 0; layout <= HOST_LAYOUT_COUNT; layout++) {
        uint64_t size = layout < HOST_LAYOUT_COUNT ? misfit->host_sizes.of[layout] : 0;
        uint64_t count = size ? misfit->extent / size : items;
        if (overrun->offset / misfit->size >= count || !misfit_holds(misfit, count))
            continue;
        uint64_t missing = count - held, accesses = overrun->accesses;
        bool is_meant = count == items || is_named(count, misfit->signature, overrun->notes);
        if (!is_meant && (held == items || is_named(held, misfit->signature, overrun->notes)))
            continue;
        if (is_meant ? 2 * accesses > missing
                     : missing >= 4 && accesses % missing == 0 && (accesses == missing || items <= count))
            return true;
    }
    return false;
}
