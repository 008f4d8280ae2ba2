/* Evaluates the expression of an #if or #elif. */
#ifndef REWRITER_PREPROCESS_PP_EXPRESSION_H
#define REWRITER_PREPROCESS_PP_EXPRESSION_H

#include "rewriter/preprocess/lexer.h"

/* has_include is given what stands between the parentheses of a __has_include. */
bool pp_expression_holds(struct tokens line, bool (*has_include)(struct tokens operand));

#endif
