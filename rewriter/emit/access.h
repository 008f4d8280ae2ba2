/* Puts the passes' checks in front of the sites that are lvalues or exits. */
#ifndef REWRITER_EMIT_ACCESS_H
#define REWRITER_EMIT_ACCESS_H

#include "common/strbuf.h"
#include "rewriter/sites/sites.h"

/* False, with nothing written, if node is no such site or no pass checks it. */
bool access_emit(struct strbuf *out, struct node *node);
/* The macro of runtime/access.cl for an lvalue, and its last argument. */
const char *access_form(const struct site *site);
const char *access_sink(const struct site *site);
/* The checks of a return from a kernel, or NULL. */
const char *access_exit_check(struct node *jump);
/* Writes the checks that stand in front of the brace that closes a function. */
void access_emit_end(struct strbuf *out, struct node *body);

#endif
