/* Evaluates the expression of an #if or #elif. */
#ifndef REWRITER_PREPROCESS_PP_EXPRESSION_H
#define REWRITER_PREPROCESS_PP_EXPRESSION_H

#include "rewriter/preprocess/lexer.h"

bool pp_expression_holds(struct tokens line);

#endif
