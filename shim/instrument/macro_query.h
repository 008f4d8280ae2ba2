/* Puts the rewriter's questions to the driver's own preprocessor, so that the twin takes the same branches.
 */
#ifndef INSTRUMENT_MACRO_QUERY_H
#define INSTRUMENT_MACRO_QUERY_H

#include "instrument/private_build.h"

/* Adds to the request an answer for each question in the reply. False, with the reason in `why`, on failure.
 */
bool macro_query_answer(const struct build_target *target, const char *build_options,
                        const struct strbuf *reply, struct strbuf *request, struct strbuf *why);

#endif
