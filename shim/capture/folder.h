/* The folder of a capture. It is private to the user, and only ever gains new files: nothing that exists
 * is overwritten, and no link is followed. Functions that give a string give NULL, or why they failed. */
#ifndef CAPTURE_FOLDER_H
#define CAPTURE_FOLDER_H

#include "common/strbuf.h"

struct folder {
    int descriptor;
};

/* Creates the folder, or takes an empty one of this user. */
const char *folder_open(struct folder *folder, const char *path);
void folder_close(struct folder *folder);

struct folder_file {
    int descriptor;
    const char *name;
};

/* A file of `size` zero bytes, which take no room until they are written. `name` must outlast it. */
const char *folder_create(const struct folder *folder, struct folder_file *file, const char *name,
                          uint64_t size);
const char *folder_fill(const struct folder_file *file, uint64_t offset, const char *bytes, size_t size);
/* Closes the file, and removes it if there is a failure, this or the one given. */
const char *folder_finish(const struct folder *folder, struct folder_file *file, const char *failure);

/* All three steps at once. */
const char *folder_write(const struct folder *folder, const char *name, const char *bytes, size_t size);

#endif
