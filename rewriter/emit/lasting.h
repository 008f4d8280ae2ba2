/* Pointers in program-scope variables. Such a pointer comes from the variable's initializer, or from a store
 * that another work-item or an earlier launch may have made. So the work-item's list of known objects cannot
 * give its origin. The twin gets a function that knows the initializers, and a program-scope table for the
 * stores. runtime/lasting.cl is the device's part. */
#ifndef REWRITER_EMIT_LASTING_H
#define REWRITER_EMIT_LASTING_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Looks for such variables. A program with none gets nothing of this. */
void lasting_prepare(const struct node *root);
/* Whether an lvalue may be a part of one. */
bool lasting_may_hold(const struct node *place);
/* Whether one of them can be changed. */
bool lasting_has_stores(void);
/* For the head of the twin, and for its end. */
void lasting_emit_runtime(struct strbuf *out);
void lasting_emit_initializers(struct strbuf *out, const struct node *root);

#endif
