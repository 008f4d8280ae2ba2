/* Puts the rewriter's questions to the driver's own preprocessor, so that the twin takes the same branches.
 */
#ifndef BOUNDS_PROBE_H
#define BOUNDS_PROBE_H

#include "bounds/target.h"

/* Adds to the request an answer for each question in the reply. False, with the reason in `why`, on failure.
 */
bool probe_answer(const struct target *target, const char *build_options, const struct text *reply,
                  struct text *request, struct text *why);

#endif
