/* Defines and expands the program's macros. The driver's own, such as M_PI, are left for it to expand. */
#ifndef REWRITER_PREPROCESS_MACRO_H
#define REWRITER_PREPROCESS_MACRO_H

#include "rewriter/preprocess/lexer.h"

/* Tokens on their way through expansion. */
struct stream {
    /* These give more once the frames are used up, and may be NULL. */
    struct token (*read)(void);
    bool (*parenthesis_follows)(void);
    struct frame *frames;
};

/* line is what follows "#define". */
void macro_define(struct tokens line);
/* The next token that is not a macro; TOKEN_END at the end. */
struct token macro_next(struct stream *stream);
struct tokens macro_expand(struct tokens tokens);
/* The same, but the operands of "defined" stay. */
struct tokens macro_expand_condition(struct tokens tokens);

#endif
