/* What only the driver knows: which macros its compiler predefines, and their values. Nothing is assumed
 * of them. A condition, # or ## that depends on one becomes a question, the library puts the questions to the
 * real compiler, and the rewriter is run again with the answers. */
#ifndef REWRITER_PREPROCESS_DRIVER_MACROS_H
#define REWRITER_PREPROCESS_DRIVER_MACROS_H

#include "common/protocol.h"
#include "rewriter/preprocess/lexer.h"

/* Takes the answers that came with a request. */
void driver_macros_learn(const struct strbuf *request);
/* The driver's value of an expression. Until that is known it is 0, and a question is pending. */
int64_t driver_macros_value(const char *expression);
/* The same, with its type and all its bits. */
struct protocol_answer driver_macros_answer(const char *expression);
bool driver_macros_defined(const struct word *name);
/* A copy of the tokens, with each macro that was left to the driver replaced as the driver does it. The
 * result is in the driver's own terms, so only # and ## should need it. */
struct tokens driver_macros_expand(struct tokens tokens);
/* Gives a name that pasting has made from such text its usual spelling, if that means the same. PoCL's vload
 * is _cl_vload, for one, but libclang knows no _cl_vload4. */
void driver_macros_restore_name(struct token *pasted);
/* Notes the names in a skipped condition, to be asked along with any pending question. It saves a round
 * for each level of nested conditions. */
void driver_macros_foresee(struct tokens condition);
/* If questions are pending, replies with them and exits: all that was done so far rests on guesses.
 * In the command-line modes it prints them, and the guesses stand. */
void driver_macros_ask_pending(void);
/* Refuses the source for a fault, unless a guess may have led to it. */
_Noreturn void driver_macros_refuse(const struct place *place, const char *fault);

#endif
