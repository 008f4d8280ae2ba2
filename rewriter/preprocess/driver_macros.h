/* What only the driver knows: which macros its compiler predefines, and their values. Nothing is assumed
 * of them. A condition that depends on one becomes a question, the library puts the questions to the real
 * compiler, and the rewriter is run again with the answers. */
#ifndef REWRITER_PREPROCESS_DRIVER_MACROS_H
#define REWRITER_PREPROCESS_DRIVER_MACROS_H

#include "common/strbuf.h"
#include "rewriter/preprocess/lexer.h"

/* Takes the answers that came with a request. */
void driver_macros_learn(const struct strbuf *request);
/* The driver's value of an expression. Until that is known it is 0, and a question is pending. */
int64_t driver_macros_value(const char *expression);
bool driver_macros_defined(const struct word *name);
/* Notes the names in a skipped condition, to be asked along with any pending question. It saves a round
 * for each level of nested conditions. */
void driver_macros_foresee(struct tokens condition);
/* If questions are pending, replies with them and exits: all that was done so far rests on guesses.
 * In the command-line modes it prints them, and the guesses stand. */
void driver_macros_ask_pending(void);

#endif
