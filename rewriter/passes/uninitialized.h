/* The pass that finds uses of values that nothing wrote. bitmaps.h says which bytes of memory are written,
 * and taint.h follows the values that are read from the others. This file puts the two together at the reads,
 * the writes and the uses. runtime/uninitialized.cl opens with an example. */
#ifndef REWRITER_PASSES_UNINITIALIZED_H
#define REWRITER_PASSES_UNINITIALIZED_H

#include "rewriter/emit/pass.h"

extern const struct pass uninitialized_pass;

#endif
