/* The pass that finds barriers and asynchronous copies which not all of a group reach alike. meetings.h plans
 * it, and runtime/divergence.cl is the device's part. It needs the state of the races pass. */
#ifndef REWRITER_PASSES_DIVERGENCE_H
#define REWRITER_PASSES_DIVERGENCE_H

#include "rewriter/emit/pass.h"

extern const struct pass divergence_pass;

#endif
