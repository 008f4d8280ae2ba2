/* What may lie behind an access that was out of bounds: another layout on the host, an upload that fell
 * short, or a test in the kernel. */
#ifndef INSTRUMENT_OVERRUN_CAUSE_H
#define INSTRUMENT_OVERRUN_CAUSE_H

#include "instrument/checked_launch.h"

struct overrun_site {
    const struct protocol_site *site;
    const struct protocol_object *object;
    const struct clb_record *record;
    uint64_t accesses;
};

/* Adds to the overrun's finding, and may file a data-layout finding in front of it. */
void overrun_cause_add(struct finding *finding, const struct checked_launch *checked,
                       const struct overrun_site *overrun);

#endif
