/* Turns a stack into functions, files and lines, for a report. */
#ifndef STACK_SYMBOLS_H
#define STACK_SYMBOLS_H

#include "common/strbuf.h"
#include "stack/stack.h"

/* Expands inlined calls, ends at main, and leaves out frames of clblame, loaders and drivers, and
 * those of headers such as opencl.hpp at the top. */
void symbols_resolve(const struct stack *stack, struct frames *frames);

/* Adds the innermost place in the program's own code: "solver.c:97", or a module and offset. */
void symbols_add_place(struct strbuf *text, const struct stack *stack);
/* The same for a frame, which may be NULL. */
void symbols_add_frame(struct strbuf *text, const struct frame *frame);

/* From now on, give modules and offsets only. For a crash that has damaged malloc's heap. */
void symbols_disable(void);

#endif
