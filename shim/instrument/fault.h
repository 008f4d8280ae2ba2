/* A record of the bounds pass, with its site and object looked up. */
#ifndef INSTRUMENT_FAULT_H
#define INSTRUMENT_FAULT_H

#include "instrument/checked_launch.h"

struct fault {
    struct clb_record record;
    enum clb_kind kind;
    struct protocol_site
        site; /* an access that both reads and writes counts as a write, unless only the read is bad */
    struct protocol_object object;           /* its name is NULL unless it is an argument or variable */
    const struct svm_allocation *allocation; /* or NULL */
    bool nearest, is_null, is_pixel;
};

/* False for a free slot, a record of another pass, and one that makes no sense. */
bool fault_look_up(const struct checked_launch *checked, const struct clb_record *record,
                   struct fault *fault);
enum rule fault_rule(const struct fault *fault);
enum severity fault_severity(const struct checked_launch *checked, const struct fault *fault);
/* Of a denied access: CLB_NO_READ or CLB_NO_WRITE, or both. */
unsigned fault_denials(const struct fault *fault);
/* Otherwise the access was made. */
bool fault_was_skipped(const struct fault *fault);
/* The pixel of an access to an image. */
void fault_pixel(const struct fault *fault, int32_t pixel[static 3]);

#endif
