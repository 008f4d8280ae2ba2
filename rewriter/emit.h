/* Writes the tree back as source. Each family of rewrites gets a look at each node; what none of them
 * takes is copied, token by token, around its children. */
#ifndef REWRITER_EMIT_H
#define REWRITER_EMIT_H

#include "support.h"
#include "tree.h"

/* The function that is being written. */
struct frame_needs {
    struct buffer declarations; /* go at the top of its body */
    size_t private_sink;
    bool calls;
};

extern struct frame_needs emit_frame;
/* Set if the program casts pointers. Compilers raise the alignment of an array to suit the accesses that they
 * see, and a twin hides those: so its private and local arrays are aligned outright. */
extern bool emit_aligns_arrays;

void emit(struct buffer *out, struct node *node);
/* Leaves the node itself as it is, and rewrites its children. */
void emit_inside(struct buffer *out, struct node *node);
/* The tokens from first up to end, with the children of node that lie among them rewritten. */
void emit_span(struct buffer *out, struct node *node, size_t first, size_t end);
void emit_tokens(struct buffer *out, size_t first, size_t end);
const char *emit_to_string(struct node *node);
const char *emit_inside_to_string(struct node *node);

/* False inside sizeof, constant expressions and the like, where no check may stand. */
bool emit_is_evaluated(void);
const char *emit_unevaluated(struct node *node);

#endif
