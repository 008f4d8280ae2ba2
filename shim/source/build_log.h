/* Puts the user's files and lines into a compiler's log, in place of the driver's name for the source. */
#ifndef SOURCE_BUILD_LOG_H
#define SOURCE_BUILD_LOG_H

#include "common/finding_data.h"

/* Adds the log with its places renamed. Returns the location of its first error, if that was found. */
struct location build_log_rename(struct strbuf *out, const char *log, const char *source);

#endif
