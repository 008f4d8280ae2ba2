/* What an expression is, as far as memory goes: an array or a pointer, and how an lvalue is reached. */
#ifndef REWRITER_SITES_LVALUE_H
#define REWRITER_SITES_LVALUE_H

#include "common/device_abi.h"
#include "rewriter/sites/tree.h"

bool type_is_integer(CXType type);
bool type_is_vector(CXType type);
bool type_is_image(CXType type);
bool type_holds_pointer(CXType type);
/* False if it, or a member, is const. */
bool type_is_assignable(CXType type);
/* As a twin can write it, or NULL if it has no name or one that is changed there. */
const char *type_spelling(CXType type);
/* 0 if it has none. */
size_t type_size(CXType type);
/* That of one lane of a vector, and otherwise the size. */
size_t type_lane_size(CXType type);
size_t type_alignment(CXType type);
enum clb_space type_space(CXType type);
/* "__global" and so on; empty for the generic space. */
const char *space_qualifier(enum clb_space space);

/* libclang shows a parameter declared as an array, and all that is made from it, as an array. These do not.
 */
bool lvalue_is_array(const struct node *node);
bool lvalue_is_pointer(const struct node *node);
/* Of a pointer or an array. */
CXType lvalue_pointee(const struct node *node);
enum clb_space lvalue_pointee_space(const struct node *node);

/* v.xy, or p->xy */
bool lvalue_is_swizzle(const struct node *node);
/* For a subscript, a member, a swizzle or *p: the pointer, array, struct or vector that it looks into. */
struct node *lvalue_container(const struct node *node);
struct node *lvalue_index(const struct node *subscript);
/* The outermost container: a pointer, a variable's name, or a value that lives nowhere. */
struct node *lvalue_root(const struct node *node, bool *through_pointer);
/* Whether a declaration is of a parameter, or of a private variable in a function. */
bool lvalue_is_automatic(const struct node *variable);

/* Whether it is of a variable in global or constant memory with a pointer in it. */
bool lvalue_holds_lasting_pointer(const struct node *variable);
/* The alignment that a variable, or what a parameter points to, is declared with. */
size_t lvalue_declared_alignment(const struct node *declaration);

/* v[i] */
bool lvalue_is_vector_subscript(const struct node *node);
/* p->xy */
bool lvalue_is_arrow_swizzle(const struct node *node);
/* Whether node selects lanes of a vector, and has no address of its own. */
bool lvalue_is_component(const struct node *node);
/* Whether a subscript's index is a constant, and inside its array or vector. */
bool lvalue_has_index_within(const struct node *subscript);
/* Whether node is reached with no pointer, and with no index but those. */
bool lvalue_is_surely_inside(const struct node *node);
/* The subscript, member or swizzle whose container is this array, struct or vector; or NULL. */
struct node *lvalue_enclosing_part(const struct node *node);

#endif
