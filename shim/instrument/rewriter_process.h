/* Runs clblame-rewriter without the program noticing: it gets no SIGCHLD, its wait calls see no child, and
 * the rewriter inherits neither its descriptors nor its environment. */
#ifndef INSTRUMENT_REWRITER_PROCESS_H
#define INSTRUMENT_REWRITER_PROCESS_H

#include "common/strbuf.h"

/* Each returns false, and adds the reason to `why`, if it fails. */

/* Adds what tells one build of the rewriter from another. */
bool rewriter_process_identify(struct strbuf *identity, struct strbuf *why);
bool rewriter_process_run(const struct strbuf *request, struct strbuf *reply, struct strbuf *why);

#endif
