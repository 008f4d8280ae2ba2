/* Wraps each lvalue that is read or written in a check. */
#ifndef REWRITER_ACCESS_H
#define REWRITER_ACCESS_H

#include "shape.h"
#include "support.h"

/* Drivers do not align their own stacks and local arguments for the widest vectors. */
enum { ACCESS_SCRATCH_ALIGNMENT = 16 };

/* What one access touches, counted from the address of its lvalue. */
struct reach {
    bool writes;
    size_t skip, bytes; /* a vector's components may begin past that address */
    size_t alignment;
    enum clb_space space;
};

/* False unless node is an lvalue whose value is used or changed, and that might be out of bounds. */
bool access_reach(struct node *node, struct reach *reach);
/* The alignment that may be asked of an address, given that of its type. */
size_t access_alignment(size_t of_type, enum clb_space space);
bool access_emit(struct buffer *out, struct node *node);

#endif
