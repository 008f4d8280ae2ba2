/* Evaluates the expression of an #if or #elif. */
#ifndef REWRITER_CONDITION_H
#define REWRITER_CONDITION_H

#include "lexer.h"

bool condition_holds(struct tokens line);

#endif
