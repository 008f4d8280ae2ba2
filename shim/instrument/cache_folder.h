/* Files that outlast the process, under $XDG_CACHE_HOME/clblame or ~/.cache/clblame. They hold kernel source,
 * which runs on the device, so a folder that anyone else can reach is not used. With CLBLAME_CACHE off,
 * nothing is read or written. */
#ifndef INSTRUMENT_CACHE_FOLDER_H
#define INSTRUMENT_CACHE_FOLDER_H

#include "common/strbuf.h"

#include <stdatomic.h>

/* Each is kept to 256 MiB, by removing the entries that were used longest ago. */
struct cache_folder {
    const char *name;         /* of the subfolder, or "" */
    _Atomic uint64_t written; /* bytes, by this process */
};

/* A key only picks the file, so an entry must itself show what it is for. False if there is none. */
bool cache_folder_read(const struct cache_folder *folder, const struct strbuf *key, struct strbuf *entry);
void cache_folder_write(struct cache_folder *folder, const struct strbuf *key, const struct strbuf *entry);
/* Adds the path of the entry's file, for a message. */
void cache_folder_add_path(struct strbuf *text, const struct cache_folder *folder, const struct strbuf *key);

#endif
