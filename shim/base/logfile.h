/* A log that takes whole records. No descriptor is kept between them, since the program may close or
 * reuse any. A log that cannot be written moves to stderr. The caller serialises access. */
#ifndef BASE_LOGFILE_H
#define BASE_LOGFILE_H

#include "common/strbuf.h"

struct logfile {
    enum { LOGFILE_OFF, LOGFILE_FILE, LOGFILE_STDERR } target;
    struct strbuf path;
    bool guessable; /* a name that others could predict and plant a link at */
};

/* pattern is a path with %e, %p, %h and %r, "stderr", or NULL for no log. Creates nothing yet. */
void logfile_choose(struct logfile *log, const char *pattern, bool is_default);
void logfile_write(struct logfile *log, const struct strbuf *record);

/* Writes to stderr, unless the program has closed or replaced it. */
void logfile_to_stderr(const struct strbuf *record);

/* Adds pattern as an absolute path, with %e, %p, %h, %r and %% filled in. */
void logfile_expand(struct strbuf *path, const char *pattern);

#endif
