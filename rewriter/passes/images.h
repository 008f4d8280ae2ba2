/* The bounds pass's check of image coordinates: those of writes, and of reads with no sampler or with one
 * that neither clamps nor repeats. runtime/images.cl is the device's part. */
#ifndef REWRITER_PASSES_IMAGES_H
#define REWRITER_PASSES_IMAGES_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* False, with nothing written, if node is no such call. */
bool images_check_call(struct strbuf *out, struct node *node);

#endif
