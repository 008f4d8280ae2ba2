/* Finds the user's file and line behind a line of the source that OpenCL was given as a string. */
#ifndef SOURCE_ORIGIN_H
#define SOURCE_ORIGIN_H

#include "common/finding_data.h"

/* What reports call that string. */
#define ORIGIN_SOURCE_NAME "<source>"

/* Adds the files of a stack, and those beside them, to the places that are searched. It may be NULL. */
void origin_note_stack(const struct stack *stack);

/* `file` is ORIGIN_SOURCE_NAME, or the name that an #include or #line gave. The column counts from 1, or is
 * 0. The result has no file unless exactly one place fits best. */
struct location origin_find(const char *source, const char *file, unsigned line, unsigned column);

/* Adds "rows.cl:2" for a location that was found, and else the file and line that the compiler knows. */
void origin_add_place(struct strbuf *text, struct location found, const char *file, unsigned line);

/* Whether some search stopped short, for the number or size of the files. */
bool origin_search_was_cut(void);

#endif
