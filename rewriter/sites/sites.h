/* The list of sites: the places where a program touches memory, meets a barrier or leaves a kernel. The list
 * says what happens there, and leaves it to each pass whether that needs a check. It covers the functions
 * that a kernel can reach, in the order of the source. */
#ifndef REWRITER_SITES_SITES_H
#define REWRITER_SITES_SITES_H

#include "common/protocol.h"
#include "rewriter/sites/lvalue.h"

/* How a site is written, which decides how a check is put in front of it. */
enum site_form {
    FORM_LVALUE,        /* x, a[i], *p, p->f: its value is used or changed */
    FORM_INITIALIZER,   /* int x = 1 */
    FORM_VECTOR_MOVE,   /* vload4, vstore_half and so on */
    FORM_ATOMIC,        /* a compare-and-exchange has a second site, for the expected value */
    FORM_SECOND_RESULT, /* the pointer of sincos, frexp and so on */
    FORM_GROUP_COPY,    /* an asynchronous copy has two sites: the destination, then the source */
    FORM_BYTES,   /* __builtin_memset; __builtin_memcpy and __builtin_memmove have two sites, likewise */
    FORM_BARRIER, /* or the wait for a copy */
    FORM_EXIT,    /* a return in a kernel, or the end of its body */
};

/* Where the checks of a site should be inlined; see weight.h. Elsewhere each should be one call. */
enum site_inlining { INLINE_ALWAYS, INLINE_ON_GPU, INLINE_NOWHERE };

struct site {
    enum site_kind kind;
    enum site_form form;
    struct node
        *node; /* the lvalue, declaration, call or statement; for v.xz it is v, which has an address */
    struct node *function; /* the definition that it is in */
    size_t token;          /* the one that a report points at */
    enum site_inlining inlining;

    /* Of an access. */
    enum clb_space space;
    CXType type;      /* of the lvalue, or of the elements that a call's pointer leads to */
    size_t bytes;     /* for a group copy or FORM_BYTES, those of each element */
    size_t alignment; /* what may be asked of the address */

    /* Of an access to a part of a vector. It touches the lanes in the mask, and no other of the bytes. */
    uint64_t lanes; /* 0 for all the bytes */
    size_t lane_bytes;
    bool picks_lane;            /* it touches one of the lanes, chosen at run time, as in v.xz[i] */
    const struct node *swizzle; /* the one next to the vector, or NULL */

    /* Of an access by a built-in function. */
    size_t argument;      /* the position of the pointer */
    struct node *pointer; /* that argument, before any conversion to the type of the parameter */
    size_t stride;        /* for a vector move, the bytes for each unit of its offset */

    bool has_deed; /* passes/races.c has declared its variable */

    /* Set while the twin is written. */
    unsigned number;            /* in the site table, plus one */
    bool is_updated_in_copy;    /* see emit/access.c */
    bool is_hoisted;            /* its bounds were checked in front of its loop */
    bool is_cleared;            /* and so has the condition of clear_in_advance; see emit/pass.h */
    const char *taint, *cursor; /* variables that its check is to set; see passes/uninitialized.c */
};

/* Drivers do not align their own stacks and local arguments for the widest vectors. */
enum { SCRATCH_ALIGNMENT = 16 };

/* The call graph must have been built. */
void sites_find(struct node *root, int address_bits);
struct site *sites_all(size_t *count);
/* The first or a later site of a node, or NULL. */
struct site *sites_at(const struct node *node, size_t index);
/* False for the operand of sizeof, constant expressions and the like, which have no sites. */
bool sites_is_evaluated(const struct node *parent, const struct node *child);
/* The name of the function that a call calls. */
const char *sites_callee(const struct node *call);
/* CLB_NO_READ if the access reads, and CLB_NO_WRITE if it writes: the traits that forbid it. */
unsigned sites_use(const struct site *site);
/* clang does not show __atomic_load, __c11_atomic_load and their kin as calls. */
bool sites_is_atomic_expression(const struct node *node);
/* A line for each site: its place, function, kind, address space, bytes and text. */
void sites_print(struct strbuf *out);

#endif
