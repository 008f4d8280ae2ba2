/* The pass that marks which bytes of its global arguments a launch really touches, so that the host can tell
 * whether two commands that nothing orders do meet. runtime/footprint.cl is the device's part. */
#ifndef REWRITER_PASSES_FOOTPRINT_H
#define REWRITER_PASSES_FOOTPRINT_H

#include "rewriter/emit/pass.h"

/* False for a program so large that a second pass would keep the driver's compiler too long. */
bool footprint_is_affordable(void);
const char *footprint_check_site(struct site *site, struct site_operands operands);

#endif
