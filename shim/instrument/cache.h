/* The rewriter's replies, kept from one run to the next. */
#ifndef INSTRUMENT_CACHE_H
#define INSTRUMENT_CACHE_H

#include "common/strbuf.h"

/* False unless the version and the whole key match, and every file that the rewriter looked for is as it was
 * then. */
bool cache_load(const struct strbuf *key, const char *working_folder, struct strbuf *reply);
void cache_store(const struct strbuf *key, const struct strbuf *reply);

#endif
