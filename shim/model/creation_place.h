/* The line that a report gives as the one that created an object. */
#ifndef MODEL_CREATION_PLACE_H
#define MODEL_CREATION_PLACE_H

#include "common/frames.h"
#include "common/strbuf.h"

/* Adds "solver.c:97". It passes over libraries, and over a function such as make_buffer(), which has one line
 * that creates for several callers. A function on the stack `used`, which may be NULL, is never passed over.
 */
void creation_place_add(struct strbuf *text, const struct stack *created, const struct stack *used);

#endif
