/* Finds the files that the source includes, and tells the library of each path tried, so that it can see
 * when a cached twin has gone stale. */
#ifndef REWRITER_PREPROCESS_INCLUDE_H
#define REWRITER_PREPROCESS_INCLUDE_H

#include "rewriter/preprocess/lexer.h"
#include "rewriter/request.h"

struct source_file {
    const char *path;
    const char *kept_as; /* the path under which the request has its text, or NULL */
    struct tokens tokens;
    bool exists;
    bool once; /* it has said #pragma once */
    struct source_file *next;
};

struct source_file *include_text(const char *path, const char *text);
/* beside is the including file, or NULL for a name in angle brackets. NULL if there is no such file. */
struct source_file *include_find(const struct request *request, const char *name, const char *beside);

#endif
