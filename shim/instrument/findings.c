#include "instrument/findings.h"

#include "common/hash_map.h"
#include "common/intern.h"
#include "instrument/fault_text.h"
#include "instrument/overrun_cause.h"
#include "instrument/shadow_launch.h"
#include "instrument/site_text.h"
#include "report/log.h"
#include "report/report.h"
#include "report/unchecked.h"

#include <inttypes.h>

/* Faults of one kind on one object at one line make one finding. Too little alignment is one mistake of the
 * declaration, however many lines meet it. The strings are interned. */
static uint64_t variant_of(const struct fault *fault)
{
    if (fault->kind == CLB_KIND_UNDER_ALIGNED)
        return hash_mix(fault->object.line, (uintptr_t)fault->object.name);
    uint64_t hash = hash_mix(hash_mix(fault->site.line, (uintptr_t)fault->site.file), fault->site.kind);
    return hash_mix(hash_mix(hash, (uintptr_t)fault->object.name), fault->kind);
}

static void add_count(struct finding *finding, const struct checked_launch *checked,
                      const struct fault *fault, uint64_t count)
{
    bool is_capped = (!fault_was_skipped(fault) || checked->is_mirrored) && count >= CLB_MOST_COUNTED;
    finding_detail(finding, "%s%" PRIu64 " such access%s%s in launch %" PRIu64 ", %s %s",
                   is_capped ? "at least " : "", count, count == 1 ? "" : "es",
                   fault->kind == CLB_KIND_UNDER_ALIGNED ? "" : " at this line", checked->site.launch,
                   count == 1 ? "which was" : "all", fault_was_skipped(fault) ? "skipped" : "still made");
}

static void file_fault(const struct checked_launch *checked, const struct fault *fault, uint64_t count)
{
    enum rule rule = fault_rule(fault);
    enum severity severity = fault_severity(checked, fault);
    /* A finding may be a warning in one launch, and an error in the next. */
    uint64_t variant = severity == SEVERITY_ERROR ? variant_of(fault) : ~variant_of(fault);
    const char *device = checked->twin->target.device->limits.name;
    if (report_repeat(report_key(rule, &checked->site, device, variant)))
        return;
    struct finding *finding = finding_new(rule, severity, CERTAINTY_PROVEN, checked->site);
    if (!finding)
        return;
    const struct clb_record *record = &fault->record;
    const struct protocol_site *site = &fault->site;
    finding->device = device;
    finding->variant = variant;
    finding->access = (struct access){protocol_kind_name(site->kind),
                                      site->file,
                                      intern(site->text),
                                      fault->object.name,
                                      site->line,
                                      (int64_t)record->offset,
                                      record->bytes,
                                      fault->is_pixel ? 0 : record->extent,
                                      count,
                                      {record->work_item[0], record->work_item[1], record->work_item[2]}};
    finding->access.has_pixel = fault->is_pixel;
    fault_pixel(fault, finding->access.pixel);
    fault_text_add(finding, checked, fault);
    site_text_show(finding, checked, NULL, site, &fault->object, &finding->access);
    if (fault->kind == CLB_KIND_OUT_OF_BOUNDS && record->extent)
        overrun_cause_add(finding, checked, &(struct overrun_site){site, &fault->object, record, count});
    else if (*site->guard && (fault->kind == CLB_KIND_STRAY || fault->kind == CLB_KIND_OUTSIDE_IMAGE))
        finding_detail(finding, "let through by the test at %s", site->guard);
    if (fault->nearest && fault->kind == CLB_KIND_OUT_OF_BOUNDS && !fault->is_null)
        finding_detail(finding, "the pointer was kept in memory or made from an integer, so the object named "
                                "is the nearest that it could be from");
    add_count(finding, checked, fault, count);
    site_text_file(finding, checked, site);
}

/* The access that needs the most alignment, or the first in the source; otherwise the one nearest the object.
 */
static bool is_better_example(const struct fault *one, const struct fault *other)
{
    if (one->kind != CLB_KIND_UNDER_ALIGNED)
        return one->record.offset < other->record.offset;
    return one->site.alignment != other->site.alignment ? one->site.alignment > other->site.alignment
                                                        : one->site.line < other->site.line;
}

/* Folds the later records of the same finding into this one. */
static uint64_t merge_later(const struct checked_launch *checked, struct clb_record *records, unsigned first,
                            struct fault *fault)
{
    uint64_t count = fault->record.count;
    for (unsigned i = first + 1; i < checked->slots; i++) {
        struct fault other;
        if (!fault_look_up(checked, &records[i], &other) || variant_of(&other) != variant_of(fault))
            continue;
        count += other.record.count;
        records[i].key = 0;
        if (is_better_example(&other, fault))
            *fault = other;
    }
    return count;
}

void findings_file_all(const struct checked_launch *checked, struct clb_results *results)
{
    struct clb_record *records = (struct clb_record *)(results + 1);
    for (unsigned i = 0; i < checked->slots; i++) {
        struct fault fault;
        if (fault_look_up(checked, &records[i], &fault)) {
            uint64_t count = merge_later(checked, records, i, &fault);
            file_fault(checked, &fault, count);
        }
    }
    shadow_launch_file_records(checked, records);
    if (results->lost)
        log_notice("kernel \"%s\" has bad accesses in more than %u places; mend those shown to see the rest",
                   checked->site.kernel, checked->slots);
    const struct protocol_site *site =
        results->unjudged ? twin_site(checked->twin, results->unjudged - 1) : NULL;
    if (site)
        unchecked_note_site(
            false, "%s:%u: an access in kernel \"%s\" through a pointer that leads to no known object",
            site->file, (unsigned)site->line, checked->site.kernel);
}
