/* Keeps the bitmap of a buffer's written bytes on the device. rewriter/runtime/bitmaps.cl has its form. */
#ifndef INSTRUMENT_BUFFER_BITMAPS_H
#define INSTRUMENT_BUFFER_BITMAPS_H

#include "instrument/buffer_contents.h"
#include "instrument/shadow_check.h"

/* Makes the bitmap if need be, and has the launch wait until it is up to date. Gives NULL, or the reason why
 * that cannot be. The bitmap lasts as long as the contents are pinned. */
const char *buffer_bitmaps_prepare(struct buffer_contents *contents, const struct shadow_binding *binding);

#endif
