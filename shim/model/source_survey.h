/* Quick guesses from the raw text of a program, with its options and included files; it may hold NULs. They
 * only decide whether the rewriter is worth asking, and never give a finding. */
#ifndef MODEL_SOURCE_SURVEY_H
#define MODEL_SOURCE_SURVEY_H

#include "common/phrase.h"

struct surveyed_type {
    bool is_struct;      /* or a union */
    struct phrase alias; /* the built-in type that the name stands for; empty if none, or more than one */
};

/* `type` is as the driver names it, with or without a *. */
struct surveyed_type source_survey_type(const struct strbuf *text, const char *type);
/* Roughly the bytes of the largest array that may be private. */
uint64_t source_survey_largest_array(const struct strbuf *text);

#endif
