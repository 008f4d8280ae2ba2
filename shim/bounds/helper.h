/* Runs clblame-rewriter without the program noticing: it gets no SIGCHLD, its wait calls see no child, and
 * the rewriter inherits neither its descriptors nor its environment. */
#ifndef BOUNDS_HELPER_H
#define BOUNDS_HELPER_H

#include "base/text.h"

/* Each returns false, and adds the reason to `why`, if it fails. */

/* Adds what tells one build of the rewriter from another. */
bool helper_identify(struct text *identity, struct text *why);
bool helper_run(const struct text *request, struct text *reply, struct text *why);

#endif
