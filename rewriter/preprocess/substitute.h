/* Puts the arguments of one use of a macro into its body: parameters, #, ## and __VA_OPT__. */
#ifndef REWRITER_PREPROCESS_SUBSTITUTE_H
#define REWRITER_PREPROCESS_SUBSTITUTE_H

#include "rewriter/preprocess/lexer.h"

struct argument {
    struct tokens written, expanded;
    bool is_expanded;
};

struct macro_use {
    struct token name;
    int last_line; /* that of the closing parenthesis, or else of the name */
    const struct macro *macro;
    struct argument *arguments; /* one for each parameter */
    bool omits_rest;            /* there is not even a comma for the variable arguments */
    struct tokens (*expand)(struct tokens argument);
};

/* The result has not been scanned for further macros. *ends_in_space is set if a space is left over, which
 * belongs in front of the next token. */
struct tokens substitute(const struct macro_use *use, bool *ends_in_space);

#endif
