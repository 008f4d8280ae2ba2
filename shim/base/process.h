/* Facts about the process. Those that a program may change before its first OpenCL call are noted
 * when the library loads. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "common/start_folder.h"

#include <stdatomic.h>
#include <sys/types.h>

/* Set once exit has begun: from then on clblame's threads leave the driver alone. */
extern atomic_bool process_exiting;

/* Notes the working folder and stderr, if that has not happened yet. */
void process_note_start(void);

/* The id that logs carry. It stays the same in the copy of the process that writes a crash report. */
pid_t process_id(void);
void process_note_id(void);

const char *process_name(void);

/* Reads the command line, each word ended by a NUL. Returns NULL, or the reason for failing. */
const char *process_read_arguments(struct strbuf *arguments);
/* Adds the command line as a shell would need it, with a space before each word. */
void process_add_command(struct strbuf *text);

/* False once the program has closed descriptor 2 or put another file there. */
bool process_has_stderr(void);

#endif
