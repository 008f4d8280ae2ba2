/* Keeps the files that a source includes, since they may be changed or gone by the time that its twin is
 * made. There is no preprocessor here: every #include is followed, whatever condition it stands under. A file
 * that this misses is read later from the disk, and is used only if it is older than the build. */
#ifndef INSTRUMENT_INCLUDED_FILES_H
#define INSTRUMENT_INCLUDED_FILES_H

#include "model/program.h"

/* Where and when a source was built. */
struct build_place {
    const char *folder;
    uint64_t time;
};

/* Adds the items that describe the program's source: the folder, its headers and its files. */
void included_files_add(struct strbuf *recipe, const struct program *program);
/* The first file that the rewriter read from the disk and that is not as it was at the build, or NULL. */
const char *included_files_first_changed(const struct strbuf *reply, struct build_place place);

#endif
