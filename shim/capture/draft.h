/* A capture in progress: the statements of the replay so far, and what its README will say. Text that came
 * from the program gets into the statements only through draft_literal and draft_comment. */
#ifndef CAPTURE_DRAFT_H
#define CAPTURE_DRAFT_H

#include "capture/folder.h"
#include "model/launch.h"

struct draft {
    const struct launch *launch;
    const struct driver *driver;
    struct folder folder;
    struct strbuf code;        /* the body of the replay's main */
    struct strbuf files, gaps; /* lines, each ended by a NUL */
    bool uses_svm;
    const char *failure; /* the first reason why there can be no replay */
};

void draft_free(struct draft *draft);
void draft_fail(struct draft *draft, const char *failure);

/* Writes a file that the replay cannot do without. */
void draft_write(struct draft *draft, const char *name, const struct strbuf *content);
/* Lists a file in the README. */
void draft_list(struct draft *draft, const char *name, const char *format, ...) PRINTF_LIKE(3);
/* Records a way in which the replay differs from the launch. */
void draft_gap(struct draft *draft, const char *format, ...) PRINTF_LIKE(2);

void draft_code(struct draft *draft, const char *format, ...) PRINTF_LIKE(2);
/* Adds a C string literal, or NULL. */
void draft_literal(struct draft *draft, const char *string);
/* Adds a line of comment. */
void draft_comment(struct draft *draft, const char *format, ...) PRINTF_LIKE(2);

#endif
