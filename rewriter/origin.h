/* Follows each pointer back to the object that it came from.
 *
 * A pointer variable has a shadow, which holds the base, size and id of its object and is assigned along with
 * it; parameters and results carry theirs through calls. A pointer that is stored in memory (a field, an
 * array of pointers, a variable whose address is taken) has no shadow. Its object is added to the work-item's
 * list of known objects instead, and an access through it is judged against that list. */
#ifndef REWRITER_ORIGIN_H
#define REWRITER_ORIGIN_H

#include "support.h"
#include "tree.h"

/* Marks the variables whose address is taken, and notes what the program's use of pointers needs. */
void origin_survey(struct node *node);
bool origin_is_automatic(const struct node *variable);
const char *origin_shadow(const struct node *variable);

/* OpenCL C for the origin of a pointer or array. It holds once the node has been evaluated, and must be
 * asked for before the node is written. */
const char *origin_of(struct node *node);
/* Likewise for the object that an lvalue is part of. NULL if that is a temporary. */
const char *origin_of_place(struct node *node);

/* Writes an expression that has to keep an origin up to date; false if node is none. */
bool origin_emit(struct buffer *out, struct node *node);
/* If node's value goes to a variable, a result or memory, writes the start of code that sends the origin
 * after it, and gives the end of that code. Otherwise NULL. */
const char *origin_begin_handover(struct buffer *out, struct node *node);

#endif
