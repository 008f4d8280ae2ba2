/* The rewriter's replies, kept in $XDG_CACHE_HOME/clblame or ~/.cache/clblame. What is in there runs on the
 * device, so a folder that anyone else can reach is not used. */
#ifndef BOUNDS_CACHE_H
#define BOUNDS_CACHE_H

#include "base/text.h"

/* False unless the whole key matches, and every file that the rewriter looked for is as it was then. */
bool cache_load(const struct text *key, struct text *reply);
void cache_store(const struct text *key, const struct text *reply);

#endif
