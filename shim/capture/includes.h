/* Copies the files that a kernel's source includes. Each gets a plain name in the capture, and the
 * directives are changed to match, so that paths that are absolute or lead upward need no folders. */
#ifndef CAPTURE_INCLUDES_H
#define CAPTURE_INCLUDES_H

#include "capture/replay_writer.h"

/* Zero it to begin. */
struct includes {
    unsigned count;      /* of files copied, for all sources */
    struct strbuf paths; /* of those copied for the current source, each ended by a NUL */
    unsigned first;      /* the number of the first of them */
    const struct program *program;
};

/* Starts on a source, whose options and headers decide what its directives mean. */
void includes_begin(struct includes *includes, const struct program *program);
/* Writes that source or one of its headers as the file `name`. */
void includes_write(struct includes *includes, struct replay_writer *writer, const char *name,
                    const struct strbuf *source);
/* Copies the files that those included, and theirs in turn. Returns whether there were any. */
bool includes_end(struct includes *includes, struct replay_writer *writer);

#endif
