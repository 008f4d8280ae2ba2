/* Which memory has a bitmap of its written bytes, for passes/uninitialized.c: buffers, local memory, and the
 * private variables that live in memory and start without a value.
 *
 * A bitmap is right only if it sees every write. So where a pointer to a private object goes out of sight,
 * the whole object is taken as written. Buffers and local objects are found again by their addresses. */
#ifndef REWRITER_PASSES_BITMAPS_H
#define REWRITER_PASSES_BITMAPS_H

#include "rewriter/emit/pass.h"

void bitmaps_prepare(struct node *root, bool will_be_linked);
struct shadow_need bitmaps_shadow_need(struct node *kernel, struct node *object);

/* Whether a variable is a private number that is reached only by its name. */
bool bitmaps_is_register(const struct node *variable);
/* OpenCL C for the __clb_cursor of an access. */
const char *bitmaps_cursor(struct site *site, const char *address);
const char *bitmaps_cursor_of_variable(const struct node *variable);
bool bitmaps_may_cover(const struct site *site);

/* Writes what has to come in front of a declaration, or of a pointer that goes out of sight. Gives the text
 * that closes it, or NULL. */
const char *bitmaps_enclose(struct strbuf *out, struct node *node);
/* Declares the bitmaps of a function's variables. */
void bitmaps_enter_function(struct strbuf *out, struct node *node);
void bitmaps_enter_kernel(struct strbuf *out, struct node *kernel);

#endif
