/* Follows each pointer back to the object that it came from. Its origin is the base, size and id of that
 * object.
 *
 * A pointer variable is tracked: a second variable holds its origin, and is assigned along with it.
 * Parameters and results carry theirs through calls. A pointer that is stored in memory (a field, an array of
 * pointers, a variable whose address is taken) is not tracked. Its object is added to the work-item's list of
 * known objects instead, and an access through it is judged against that list. runtime/provenance.cl is the
 * device's part. */
#ifndef REWRITER_EMIT_PROVENANCE_H
#define REWRITER_EMIT_PROVENANCE_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* Marks the variables whose address is taken, and notes what the program's use of pointers needs. */
void provenance_prepare(struct node *node);
/* Whether a variable has a second one beside it for its origin. */
bool provenance_is_tracked(const struct node *variable);
/* The name of the variable that holds the origin of this one. */
const char *provenance_variable(const struct node *variable);

/* OpenCL C for the origin of a pointer or array. It holds once the node has been evaluated, and must be
 * asked for before the node is written. */
const char *provenance_of(struct node *node);
/* Likewise for the object that an lvalue is part of. NULL if that is a temporary. */
const char *provenance_of_place(struct node *node);

/* OpenCL C for a pointer to one of those origins, which holds until the next is asked for. */
const char *provenance_address(const char *origin);

/* Whether the value of a pointer goes to a place that is not tracked. */
bool provenance_is_stored_in_memory(const struct node *node);
/* Whether there is one anywhere in node. A pointer that is made with one may lose its origin. */
bool provenance_has_compound_literal(const struct node *node);

/* Writes an expression that has to keep an origin up to date; false if node is none. */
bool provenance_emit(struct strbuf *out, struct node *node);
/* If node's value goes to a variable, a result or memory, writes the start of code that sends the origin
 * after it, and gives the end of that code. Otherwise NULL. */
const char *provenance_begin_handover(struct strbuf *out, struct node *node);

#endif
