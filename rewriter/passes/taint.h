/* Follows values that may come from unwritten memory, for passes/uninitialized.c. A variable, parameter or
 * result that may hold one has a second beside it, with its taint (runtime/taint.cl). The taint of an
 * expression is OpenCL C that holds just after the expression has been evaluated. A value that cannot be
 * followed has none, and so counts as written. */
#ifndef REWRITER_PASSES_TAINT_H
#define REWRITER_PASSES_TAINT_H

#include "rewriter/sites/flow.h"

/* The variables that an expression's taint needs, which the expression sets as it is evaluated. */
struct temporaries {
    struct temporary {
        const char *type, *name, *zero;
    } * items;
    size_t count;
};

/* Sets is_tainted in variables, parameters and definitions of functions. The bitmaps must be prepared. */
void taint_prepare(struct node *root, bool will_be_linked);
/* The name of the taint of a variable or parameter. */
const char *taint_variable(const struct node *variable);
/* The tainted variable that an lvalue is, or has lanes of; or NULL. */
struct node *taint_variable_of(const struct node *lvalue);
/* The tainted variable, parameter or function that gets a value whose fate is to be kept; or NULL. */
struct node *taint_keeper(const struct node *value);

/* The definition of a function, if taints go through its calls; or NULL. */
struct node *taint_followed_definition(const struct node *function_or_call);

/* NULL if node never has one. It must be asked for before node is written. */
const char *taint_of(struct node *node, struct temporaries *temporaries);
/* Likewise for what an assignment, increment or decrement stores. */
const char *taint_assigned(struct node *assignment, struct temporaries *temporaries);
/* Moves the lanes of a value to those of a variable or memory that it is stored in. */
const char *taint_scatter(const char *taint, struct lanes lanes);
/* Adds one, which is named after node. */
const char *taint_temporary(struct temporaries *temporaries, const struct node *node, const char *type,
                            const char *zero);

/* Has a condition or an operand note what a taint depends on. Gives the closing text, or NULL. */
const char *taint_enclose(struct strbuf *out, struct node *node);

#endif
