/* The folder that the process started in, which it may since have left. */
#ifndef COMMON_START_FOLDER_H
#define COMMON_START_FOLDER_H

#include "common/strbuf.h"

/* Call once, before the program can change its working folder. */
void start_folder_note(void);

/* Adds path, made absolute against that folder. */
void start_folder_add_path(struct strbuf *text, const char *path);

#endif
