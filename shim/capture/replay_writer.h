/* Writes the replay: collects the statements of its main function, and the lists of files and gaps for the
 * README. Text that came from the program gets into the statements only through replay_literal and
 * replay_comment. */
#ifndef CAPTURE_REPLAY_WRITER_H
#define CAPTURE_REPLAY_WRITER_H

#include "capture/folder.h"
#include "model/launch.h"

struct replay_writer {
    const struct launch *launch;
    const struct driver *driver;
    struct folder folder;
    struct strbuf code;        /* the body of the replay's main */
    struct strbuf files, gaps; /* lines, each ended by a NUL */
    bool uses_svm;
    const char *failure; /* the first reason why there can be no replay */
};

void replay_free(struct replay_writer *writer);
void replay_fail(struct replay_writer *writer, const char *failure);

/* Writes a file that the replay cannot do without. */
void replay_write_file(struct replay_writer *writer, const char *name, const struct strbuf *content);
/* Lists a file in the README. */
void replay_list_file(struct replay_writer *writer, const char *name, const char *format, ...) PRINTF_LIKE(3);
/* Records a way in which the replay differs from the launch. */
void replay_gap(struct replay_writer *writer, const char *format, ...) PRINTF_LIKE(2);

/* Adds text to the statements. */
void replay_code(struct replay_writer *writer, const char *format, ...) PRINTF_LIKE(2);
/* Adds a C string literal, or NULL. */
void replay_literal(struct replay_writer *writer, const char *string);
/* Adds a line of comment. */
void replay_comment(struct replay_writer *writer, const char *format, ...) PRINTF_LIKE(2);

/* Writes the Makefile and replay.h, which are the same in every capture. */
void replay_write_fixed_files(struct replay_writer *writer);
/* Writes replay.c around the statements. */
void replay_write_main(struct replay_writer *writer);

#endif
