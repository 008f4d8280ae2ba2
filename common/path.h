/* File names as text. Nothing here looks at the files. */
#ifndef COMMON_PATH_H
#define COMMON_PATH_H

#include "common/strbuf.h"

const char *path_last_part(const char *path);

/* Adds a path with no "." or doubled slash, and no ".." that can be resolved. */
void path_add_tidy(struct strbuf *out, const char *path);

/* What follows a folder in a path that lies under it, else NULL. Both must be tidy. */
const char *path_under(const char *path, const char *folder);

/* The folder for temporary files, by preference: TMPDIR if it is absolute, /tmp, and then NULL. */
const char *path_temporary(unsigned choice);

#endif
