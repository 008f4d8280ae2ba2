/* The reply to the library (see common/protocol.h). Any step may add records to it, or end the process with
 * a refusal. */
#ifndef REWRITER_REPLY_H
#define REWRITER_REPLY_H

#include "common/protocol.h"

extern struct strbuf reply;
/* Set in the command-line modes, where no library reads the reply or answers questions. */
extern bool reply_is_for_person;

/* Writes this to standard output, and exits. */
_Noreturn void reply_send(const struct strbuf *output);
/* Replies that there will be no twin, and exits. */
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE(1);

#endif
