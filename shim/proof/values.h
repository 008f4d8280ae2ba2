/* What is known of a kernel's integers and pointers, and the arithmetic of OpenCL C on that. A result that
 * may not fit its type can be any value of it. */
#ifndef PROOF_VALUES_H
#define PROOF_VALUES_H

#include "common/steps.h"
#include "proof/forms.h"

struct value {
    struct form form; /* of a pointer, the offset */
    unsigned object;  /* that a pointer leads into, plus one; otherwise 0 */
    bool varies;      /* the work-items of a group may have different values */
};

/* `type` is that of a struct protocol_step. */
struct interval value_limits(int64_t type);
struct value value_unknown(int64_t type);
/* The value as a number of that type. */
struct value value_cast(struct algebra *algebra, unsigned facts, struct value value, int64_t type);
/* For the steps from STEP_ADD to STEP_OFFSET. */
struct value value_compute(struct algebra *algebra, unsigned facts, const struct protocol_step *step,
                           struct value a, struct value b);
/* One that may be either of two, each under its own facts. */
struct value value_either(struct algebra *algebra, const struct value *a, unsigned facts_of_a,
                          const struct value *b, unsigned facts_of_b);

#endif
