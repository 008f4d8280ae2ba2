/* What an expression is, as far as memory goes: an array or a pointer, and how an lvalue is reached. */
#ifndef REWRITER_SHAPE_H
#define REWRITER_SHAPE_H

#include "common/device_abi.h"
#include "tree.h"

bool type_is_integer(CXType type);
bool type_is_vector(CXType type);
bool type_holds_pointer(CXType type);
/* 0 if it has none. */
size_t type_size(CXType type);
size_t type_alignment(CXType type);
enum clb_space type_space(CXType type);
/* "__global" and so on; empty for the generic space. */
const char *space_qualifier(enum clb_space space);

/* libclang shows a parameter declared as an array, and all that is made from it, as an array. These do not.
 */
bool shape_is_array(const struct node *node);
bool shape_is_pointer(const struct node *node);
/* Of a pointer or an array. */
CXType shape_pointee(const struct node *node);
enum clb_space shape_pointee_space(const struct node *node);

/* v.xy, or p->xy */
bool shape_is_swizzle(const struct node *node);
/* For a subscript, a member, a swizzle or *p: the pointer, array, struct or vector that it looks into. */
struct node *shape_container(const struct node *node);
struct node *shape_index(const struct node *subscript);
/* The outermost container: a pointer, a variable's name, or a value that lives nowhere. */
struct node *shape_root(const struct node *node, bool *through_pointer);

#endif
