/* Takes taints through the calls of the program's own functions, as hidden arguments: one for each parameter
 * that may be tainted, and a place for the taint of the result. */
#ifndef REWRITER_PASSES_TAINT_CALLS_H
#define REWRITER_PASSES_TAINT_CALLS_H

#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* These are the hooks of struct pass. */
const char *taint_calls_enclose(struct strbuf *out, struct node *node);
void taint_calls_add_parameters(struct strbuf *out, const struct node *function, bool with_types);
void taint_calls_add_arguments(struct strbuf *out, struct node *call);
/* Declares the taints of the function's variables, and of parameters for which no caller gives one. */
void taint_calls_enter_function(struct strbuf *out, struct node *function);

#endif
