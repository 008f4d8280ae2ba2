/* Puts the rewriter's questions to the driver's own preprocessor, so that the twin takes the same branches.
 */
#ifndef INSTRUMENT_PROBE_H
#define INSTRUMENT_PROBE_H

#include "instrument/target.h"

/* Adds to the request an answer for each question in the reply. False, with the reason in `why`, on failure.
 */
bool probe_answer(const struct target *target, const char *build_options, const struct strbuf *reply,
                  struct strbuf *request, struct strbuf *why);

#endif
