/* What only the driver knows: which macros its compiler predefines, and their values. Nothing is assumed
 * of them. A condition that depends on one becomes a question, the library puts the questions to the real
 * compiler, and the rewriter is run again with the answers. */
#ifndef REWRITER_QUESTION_H
#define REWRITER_QUESTION_H

#include "lexer.h"

#include <stdint.h>

/* Takes the value of an "answer" field. */
void question_learn(const char *answer);
/* The driver's value of an expression. Until that is known it is 0, and a question is pending. */
int64_t question_value(const char *expression);
bool question_defined(const struct word *name);
/* Notes the names in a skipped condition, to be asked along with any pending question. It saves a round
 * for each level of nested conditions. */
void question_foresee(struct tokens condition);
/* If questions are pending, replies with them and exits: all that was done so far rests on guesses. */
void question_ask_pending(void);

#endif
