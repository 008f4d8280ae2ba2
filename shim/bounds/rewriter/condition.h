/* Evaluates the expression of an #if or #elif. */
#ifndef CLBLAME_REWRITER_CONDITION_H
#define CLBLAME_REWRITER_CONDITION_H

#include "lexer.h"

bool condition_holds(struct tokens line);

#endif
