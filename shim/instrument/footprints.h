/* Has a checked launch mark the bytes that it touches, when another observer has asked for its footprint. */
#ifndef INSTRUMENT_FOOTPRINTS_H
#define INSTRUMENT_FOOTPRINTS_H

#include "instrument/checked_launch.h"

/* Before its results are given room. It does nothing if the twin cannot mark all that it touches. */
void footprints_plan(struct checked_launch *checked, const struct twin_kernel *kernel,
                     struct footprint *wanted);
/* From results that have arrived. */
void footprints_deliver(const struct checked_launch *checked, const struct clb_results *results);

#endif
