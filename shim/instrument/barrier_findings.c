#include "instrument/barrier_findings.h"

#include "common/hash_map.h"
#include "common/intern.h"
#include "instrument/race_records.h"
#include "instrument/site_text.h"
#include "report/report.h"

static const struct protocol_site *site_of(const struct checked_launch *checked,
                                           const struct clb_record *record)
{
    return checked_launch_record_kind(record) == CLB_KIND_DIVERGENCE
               ? checked_launch_record_site(checked, record)
               : NULL;
}

static const char *name_of(const struct protocol_site *site)
{
    return strstr(site->call, "barrier") ? "the barrier" : site->call;
}

/* A record of the same parting, on another side with a barrier of its own. */
static const struct clb_record *other_side(const struct checked_launch *checked,
                                           const struct clb_record *records, const struct clb_record *record)
{
    for (const struct clb_record *other = records; other < records + checked->slots; other++)
        if (other != record && site_of(checked, other) && other->misalignment == CLB_SKIPPED &&
            other->object == record->object)
            return other;
    return NULL;
}

static void describe_parting(struct finding *finding, const struct checked_launch *checked,
                             const struct clb_record *record, const struct protocol_site *other,
                             const char *peer)
{
    const struct protocol_site *site = site_of(checked, record),
                               *parting = twin_site(checked->twin, record->object);
    finding_say(finding, "%s reached %s at %s:%u, but %s of its group ",
                race_records_name(&finding->access).string, name_of(site), site->file, (unsigned)site->line,
                peer);
    if (other) {
        finding_say(finding, "reached %s at %s:%u instead", name_of(other), other->file,
                    (unsigned)other->line);
        site_text_show(finding, checked, "the other one is", other, NULL, &finding->other_access);
        finding_next(finding, "let the whole group reach the same one: put it before or after the branch");
    } else {
        finding_say(finding, "went another way");
    }
    if (parting)
        site_text_quote(finding, checked, "they parted", parting);
    finding_detail(finding,
                   "a driver may hang or crash there, so the group was led around it: its results are wrong, "
                   "and races in this launch are not reported");
}

static void describe(struct finding *finding, const struct checked_launch *checked,
                     const struct clb_record *record, const struct clb_record *other)
{
    const struct protocol_site *site = site_of(checked, record),
                               *other_site = other ? site_of(checked, other) : NULL;
    struct access peer = race_records_access("barrier", other_site ? other_site : site, record);
    race_records_find_peer(checked, record, record->detail[0], peer.work_item);
    finding->access = race_records_access("barrier", site, record);
    site_text_show(finding, checked, NULL, site, NULL, &finding->access);
    if (record->misalignment == CLB_SKIPPED) {
        finding->other_access = other ? peer : finding->other_access;
        describe_parting(finding, checked, record, other_site, race_records_name(&peer).string);
    } else if (record->misalignment == CLB_OTHER_ARGUMENTS) {
        finding_say(finding, "%s and %s of one group gave different arguments to %s at %s:%u",
                    race_records_name(&finding->access).string, race_records_name(&peer).string, site->call,
                    site->file, (unsigned)site->line);
        finding_next(finding,
                     "a group makes one copy together, so use get_group_id in the arguments, not the "
                     "work-item's own id");
    } else {
        finding_say(finding, "%s left the kernel without waiting for %s at %s:%u",
                    race_records_name(&finding->access).string, site->call, site->file, (unsigned)site->line);
        finding_next(finding, "pass the copy's event to wait_group_events, in all work-items of the group");
    }
}

static void file_record(const struct checked_launch *checked, const struct clb_record *record,
                        const struct clb_record *other)
{
    const struct protocol_site *site = site_of(checked, record);
    const char *device = checked->twin->target.device->limits.name;
    uint64_t variant = hash_mix(hash_mix(site->line, (uintptr_t)intern(site->file)), record->misalignment);
    if (report_repeat(report_key(RULE_BARRIER_DIVERGENCE, &checked->site, device, variant)))
        return;
    struct finding *finding =
        finding_new(RULE_BARRIER_DIVERGENCE, SEVERITY_ERROR, CERTAINTY_PROVEN, checked->site);
    if (!finding)
        return;
    finding->device = device;
    finding->variant = variant;
    describe(finding, checked, record, other);
    site_text_file(finding, checked, site);
}

static bool has_skipped(const struct checked_launch *checked, const struct clb_record *records)
{
    bool found = false;
    for (const struct clb_record *record = records; record < records + checked->slots; record++)
        found |= site_of(checked, record) && record->misalignment != CLB_NEVER_AWAITED;
    return found;
}

bool barrier_findings_file(const struct checked_launch *checked, const struct clb_record *records)
{
    bool skipped = has_skipped(checked, records);
    for (const struct clb_record *record = records; record < records + checked->slots; record++) {
        if (!site_of(checked, record) || (skipped && record->misalignment == CLB_NEVER_AWAITED))
            continue;
        const struct clb_record *other =
            record->misalignment == CLB_SKIPPED ? other_side(checked, records, record) : NULL;
        if (!other || site_of(checked, record)->line <= site_of(checked, other)->line)
            file_record(checked, record, other);
    }
    return skipped;
}
