/* The files that a kernel's source may have come from: those that the program opened or was compiled from,
 * those beside them, and those under CLBLAME_SOURCE_PATH. The caller serialises access. */
#ifndef SOURCE_CANDIDATE_FILES_H
#define SOURCE_CANDIDATE_FILES_H

#include "common/strbuf.h"

struct candidate_file {
    bool is_used; /* the program opened it, or has a frame in it */
    struct candidate_file *next;
    char path[];
};

/* Adds the file of a frame of the program, with those beside it. */
void candidate_files_add_frame(const char *path);
/* Each file once, whatever names it has. */
const struct candidate_file *candidate_files_all(void);
/* Whether the folders have more entries than are looked at. */
bool candidate_files_are_cut(void);

#endif
