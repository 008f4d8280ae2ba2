/* Tells which findings inside kernels are likely to come from one mistake. */
#ifndef COMMON_CAUSE_H
#define COMMON_CAUSE_H

#include "common/finding_data.h"

enum cause_kind {
    CAUSE_ARGUMENT, /* one rule, on the same object in launches from the same line */
    CAUSE_LINE,     /* one rule, on the same line of a kernel */
    CAUSE_KINDS,
};

/* Findings that have an equal key belong together. A key of 0 is equal to none. */
struct cause {
    uint64_t keys[CAUSE_KINDS];
};

struct cause cause_of(const struct finding *finding);

#endif
