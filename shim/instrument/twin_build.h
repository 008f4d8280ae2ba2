/* The two steps from a twin's recipe to a program that can be launched. A step that fails leaves the reason
 * in the twin, and the next then does nothing. */
#ifndef INSTRUMENT_TWIN_BUILD_H
#define INSTRUMENT_TWIN_BUILD_H

#include "instrument/twin.h"

/* Does nothing the second time. */
void twin_build_rewrite(struct twin *twin);
/* In place of that step, for a new twin that has its recipe. */
void twin_build_share_sources(struct twin *twin, struct twin *first);
void twin_build_compile(struct twin *twin);

#endif
