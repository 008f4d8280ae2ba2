/* Which bytes of its arguments one launch really touched. One observer asks for it, and another, which can
 * find out, fills it in once the launch has run. */
#ifndef MODEL_FOOTPRINT_H
#define MODEL_FOOTPRINT_H

#include "common/device_abi.h"

#include <stdatomic.h>
#include <stdbool.h>

enum footprint_state { FOOTPRINT_AWAITED, FOOTPRINT_KNOWN, FOOTPRINT_UNKNOWN };

struct footprint {
    atomic_uint users;
    _Atomic enum footprint_state state; /* the rest may be read once it is known */
    bool promised;                      /* an observer has taken it on, within the enqueue */
    unsigned count;
    struct clb_footprint *arguments[]; /* NULL for one that was not touched, or is no global pointer */
};

/* Set before the first call if an observer can fill them in. */
extern bool footprints_offered;

/* With one user, or NULL if there are too many or memory is short. The next two accept NULL. */
struct footprint *footprint_new(unsigned argument_count);
struct footprint *footprint_share(struct footprint *footprint);
void footprint_drop(struct footprint *footprint);

#endif
