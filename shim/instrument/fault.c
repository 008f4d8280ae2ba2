#include "instrument/fault.h"

#include "common/intern.h"

static bool look_up_object(const struct checked_launch *checked, struct fault *fault)
{
    uint32_t id = fault->record.object & ~CLB_NEAREST;
    unsigned index = id & ((1u << CLB_SPACE_SHIFT) - 1);
    fault->is_null = id == CLB_NULL;
    if (fault->is_null)
        return fault->kind <= CLB_KIND_MISALIGNED;
    if (id >> CLB_SPACE_SHIFT == CLB_SVM) {
        fault->allocation = index < checked->allocation_count ? &checked->allocations[index] : NULL;
        return fault->allocation != NULL;
    }
    const struct protocol_object *object = twin_object(checked->twin, id);
    if (!object || object->argument >= checked->signature->count)
        return false;
    fault->object = *object;
    fault->object.name = intern(object->name);
    return true;
}

bool fault_look_up(const struct checked_launch *checked, const struct clb_record *record, struct fault *fault)
{
    *fault = (struct fault){*record, checked_launch_record_kind(record), .object.argument = -1,
                            .nearest = record->object & CLB_NEAREST};
    const struct protocol_site *site = checked_launch_record_site(checked, record);
    if (!site || fault->kind > CLB_KIND_OUTSIDE_IMAGE || !look_up_object(checked, fault))
        return false;
    bool is_denied = fault->kind == CLB_KIND_DENIED;
    if (is_denied && fault->object.argument < 0)
        return false;
    fault->is_pixel = fault->kind == CLB_KIND_OUTSIDE_IMAGE ||
                      (is_denied && checked->notes[fault->object.argument].kind == KIND_IMAGE);
    fault->site = *site;
    fault->site.file = intern(site->file);
    if (site->kind == SITE_READ_WRITE)
        fault->site.kind = is_denied && !(record->detail[0] & CLB_NO_WRITE) ? SITE_READ : SITE_WRITE;
    return true;
}

enum rule fault_rule(const struct fault *fault)
{
    if (fault->kind == CLB_KIND_MISALIGNED || fault->kind == CLB_KIND_UNDER_ALIGNED)
        return RULE_MISALIGNED;
    return fault->kind == CLB_KIND_DENIED ? RULE_BUFFER_ACCESS : RULE_OUT_OF_BOUNDS;
}

unsigned fault_denials(const struct fault *fault)
{
    if (fault->is_pixel)
        return fault->site.kind == SITE_READ ? CLB_NO_READ : CLB_NO_WRITE;
    return fault->record.detail[0] & (CLB_NO_READ | CLB_NO_WRITE);
}

/* OpenCL forbids a write to any part of a mapped object, but drivers only fail over the part that is mapped.
 */
static bool is_beside_map(const struct checked_launch *checked, const struct fault *fault)
{
    const struct argument_traits *traits = &checked->traits[fault->object.argument];
    if (traits->from_flags & fault_denials(fault))
        return false;
    int64_t start = (int64_t)fault->record.offset, end = start + (int64_t)fault->record.bytes;
    if (fault->is_pixel)
        return traits->map_start > 0 ||
               traits->map_end < (int64_t)checked->notes[fault->object.argument].size;
    return end <= traits->map_start || start >= traits->map_end;
}

enum severity fault_severity(const struct checked_launch *checked, const struct fault *fault)
{
    bool is_warning = fault->kind == CLB_KIND_STRAY || fault->kind == CLB_KIND_UNDER_ALIGNED ||
                      (fault->kind == CLB_KIND_DENIED && is_beside_map(checked, fault));
    return is_warning ? SEVERITY_WARNING : SEVERITY_ERROR;
}

bool fault_was_skipped(const struct fault *fault)
{
    return fault->kind <= CLB_KIND_MISALIGNED || fault->kind == CLB_KIND_OUTSIDE_IMAGE;
}

void fault_pixel(const struct fault *fault, int32_t pixel[static 3])
{
    pixel[0] = (int32_t)(fault->record.detail[0] >> 32);
    pixel[1] = (int32_t)fault->record.detail[0];
    pixel[2] = (int32_t)(fault->record.detail[1] >> 32);
}
