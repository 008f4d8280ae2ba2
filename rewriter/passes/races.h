/* The pass that finds data races. runtime/race_clock.cl, copies.cl and races.cl are the device's part. */
#ifndef REWRITER_PASSES_RACES_H
#define REWRITER_PASSES_RACES_H

#include "rewriter/emit/pass.h"

extern const struct pass races_pass;

#endif
