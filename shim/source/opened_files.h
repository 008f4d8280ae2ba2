/* The source files that the program has opened, in a list of fixed size that needs no lock and no set-up. */
#ifndef SOURCE_OPENED_FILES_H
#define SOURCE_OPENED_FILES_H

#include <stddef.h>

/* It passes over a file that cannot hold a kernel, and is safe in a signal handler. */
void opened_files_note_descriptor(int descriptor, const char *name);

/* Gives the path at *at, which starts as 0, and moves past it. NULL at the end, which later notes extend. */
const char *opened_files_next(size_t *at);

#endif
