/* Writes the tree back as source: the tokens of a node are copied, and each child is handed to a visitor,
 * which may rewrite it. */
#ifndef REWRITER_EMIT_EMIT_H
#define REWRITER_EMIT_EMIT_H

#include "common/protocol.h"
#include "rewriter/sites/tree.h"
#include "rewriter/support.h"

/* The function that is being written. */
struct frame_needs {
    struct strbuf declarations; /* go at the top of its body */
    struct strbuf parts;        /* go in front of it */
    int64_t private_sink;
    const char *spare_origin;
    bool calls;
};

extern struct frame_needs emit_frame;
/* What the code written so far needs from the library. */
extern struct protocol_twin emit_needs;
/* Whether the program has types that may alias others. */
extern bool emit_may_alias;
/* Set if the program may cast pointers. Compilers raise the alignment of an array to suit the accesses that
 * they see, and a twin hides those: so its private arrays and all its local memory are aligned outright. */
extern bool emit_aligns_arrays;
/* The visitor. */
extern void (*emit_node)(struct strbuf *out, struct node *node);

/* The first token of node, counting a loop's pragmas as part of the loop. */
size_t emit_start(const struct node *node);
/* Leaves the node itself as it is, and rewrites its children. */
void emit_inside(struct strbuf *out, struct node *node);
/* The tokens from first up to end, with the children of node that lie among them rewritten. */
void emit_span(struct strbuf *out, struct node *node, size_t first, size_t end);
void emit_tokens(struct strbuf *out, size_t first, size_t end);
/* How the twin spells a variable or function of the program. */
const char *emit_name(const struct node *declaration);
const char *emit_to_string(struct node *node);
const char *emit_inside_to_string(struct node *node);

/* Writes what a function needs at the top of its body. */
void emit_frame_declarations(struct strbuf *out, const struct frame_needs *frame);
/* A specifier for the type, which can stand in front of a name. NULL if the type has no name. */
const char *emit_type_name(CXType type);

/* False inside sizeof, constant expressions and the like, where no check may stand. */
bool emit_is_evaluated(void);
const char *emit_unevaluated(struct node *node);

#endif
