/* How numbers move through expressions: what the value of each is made from, and what becomes of it. Only
 * scalars and vectors of up to 16 lanes count as numbers here. */
#ifndef REWRITER_SITES_FLOW_H
#define REWRITER_SITES_FLOW_H

#include "rewriter/sites/lanes.h"
#include "rewriter/sites/sites.h"

enum flow_kind {
    FLOW_NONE,     /* a constant, or something that is not followed */
    FLOW_LOAD,     /* from a variable or memory */
    FLOW_ASSIGNED, /* what an assignment leaves in its operand */
    FLOW_RESULT,   /* of a function of the program */
    FLOW_COPY,     /* its one operand, perhaps converted, or repeated in each lane */
    FLOW_SWIZZLE,  /* some lanes of its one operand */
    FLOW_JOIN,     /* the lanes of its operands in a row */
    FLOW_CHOICE,   /* one of its operands, as `condition` says */
    FLOW_BLEND,    /* bits of either of its two operands */
    FLOW_COMPUTE,  /* each lane is computed from that lane of each operand */
    FLOW_REDUCE,   /* each lane is computed from all lanes */
};

struct flow {
    enum flow_kind kind;
    struct node **operands;
    size_t count;
    struct node *condition;
};

enum fate {
    FATE_NONE,    /* it is dropped, or is an operand, or the right side of an assignment */
    FATE_DECIDES, /* a branch or the work of a built-in function depends on it */
    FATE_INDEXES, /* an address does */
    FATE_KEPT,    /* it is an initializer, an argument or a result */
};

/* The lanes of a variable or of memory that an lvalue or a vector move stands for. */
struct flow_access {
    struct site *site; /* NULL if it is neither */
    struct lanes lanes;
};

/* 1 for a scalar, and 0 for what is no number. */
unsigned flow_lanes(CXType type);
bool flow_has_integers(CXType type);
struct flow flow_of(struct node *node);
enum fate flow_fate(const struct node *node);
/* A bit for each lane that matters to that fate. */
unsigned flow_lanes_used(const struct node *node);
struct flow_access flow_access(const struct node *node);
/* The lanes of its operand that a FLOW_SWIZZLE takes. */
struct lanes flow_swizzle(const struct node *node);
/* Whether a FLOW_COPY turns integers into floating-point numbers, or the reverse. */
bool flow_converts(const struct node *node, const struct node *operand);

#endif
