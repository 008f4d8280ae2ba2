#include "instrument/overrun_cause.h"

#include "check/misfit.h"
#include "model/allocation_site.h"
#include "report/report.h"

static const char *creating_call(const struct argument_note *note)
{
    const struct allocation_site *made_at = allocation_site_first();
    while (made_at && (made_at->stack != note->created || made_at->kind != KIND_BUFFER))
        made_at = made_at->next;
    return made_at ? made_at->call : "clCreateBuffer";
}

/* The launch may have been seen to have this fault before it ran. */
static void file_misfit(const struct checked_launch *checked, const struct misfit *misfit,
                        struct site creation)
{
    if (report_find(report_key(RULE_DATA_LAYOUT, &creation, NULL, 0)))
        return;
    struct finding *finding = finding_new(RULE_DATA_LAYOUT, SEVERITY_WARNING, CERTAINTY_LIKELY, creation);
    misfit_describe(finding, misfit);
    finding_relate(finding, "used", checked->site);
    report_file(finding);
}

static bool add_layout(struct finding *finding, const struct checked_launch *checked,
                       const struct overrun_site *overrun)
{
    const struct protocol_object *object = overrun->object;
    const struct argument_note *note = object->argument >= 0 ? &checked->notes[object->argument] : NULL;
    if (!note || !object->element_size)
        return false;
    struct misfit misfit = {checked->signature,   object->argument, overrun->record->extent,
                            object->element_size, object->fields,   object->host_sizes};
    if (!misfit_explains(&misfit, &(struct overrun){&checked->work, checked->notes, overrun->record->offset,
                                                    overrun->accesses}))
        return false;
    misfit_add(finding, &misfit);
    if (note->passed == PASSED_OBJECT && note->kind == KIND_BUFFER) {
        struct site creation = {
            .call = creating_call(note), .stack = note->created, .kernel = checked->signature->name};
        finding_relate(finding, "created", creation);
        file_misfit(checked, &misfit, creation);
    }
    return true;
}

static void add_uploads(struct finding *finding, const struct checked_launch *checked, uint64_t sources)
{
    bool has_lead = false;
    for (unsigned i = 0; i < checked->signature->count && i < 64; i++) {
        const struct argument_note *note = &checked->notes[i];
        struct phrase label = signature_label(checked->signature, i);
        if (!(sources >> i & 1) || !finding_add_short_upload(finding, label, note))
            continue;
        if (!has_lead)
            finding_next(finding,
                         "the index is computed from %s: upload all of it that the kernel reads, or keep the "
                         "extra work-items out; otherwise check the values in it",
                         label.string);
        has_lead = true;
    }
}

void overrun_cause_add(struct finding *finding, const struct checked_launch *checked,
                       const struct overrun_site *overrun)
{
    if (add_layout(finding, checked, overrun))
        return;
    const char *guard =
        (int64_t)overrun->record->offset < 0 ? overrun->site->lower_guard : overrun->site->guard;
    if (*guard)
        finding_detail(finding, "let through by the test at %s", guard);
    add_uploads(finding, checked, overrun->site->index_sources);
}
