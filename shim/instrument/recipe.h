/* A recipe is all that went into a program: its sources, their options, and the files that they included as
 * those were at the build. A twin is made from it later, perhaps by another process. It is a list of items in
 * a string buffer: each is a letter for its kind, a name and a text, with a NUL after the last two. */
#ifndef INSTRUMENT_RECIPE_H
#define INSTRUMENT_RECIPE_H

#include "common/strbuf.h"

/* These letters are stored on disk. The kinds that are indented describe the source before them. */
enum recipe_kind {
    RECIPE_SOURCE = 'S',   /* options, source */
    RECIPE_FOLDER = 'W',   /*   the working folder, the time of the build in nanoseconds since 1970 */
    RECIPE_HEADER = 'H',   /*   name and text of a header that was given to clCompileProgram */
    RECIPE_FILE = 'F',     /*   path and text of a file that it may include */
    RECIPE_ALIAS = 'A',    /*   another path to such a file, the path of that one's item */
    RECIPE_NO_FILE = 'N',  /*   a path that was searched in vain */
    RECIPE_COMPUTED = 'C', /*   it names a file by a macro, so the list of files is not complete */
    RECIPE_LINK = 'L',     /* options of a link of all the sources before it */
    RECIPE_MISSING = 'M',  /* why a part of the program has no source */
};

struct recipe_item {
    enum recipe_kind kind;
    const char *name, *text;
};

void recipe_add(struct strbuf *recipe, enum recipe_kind kind, const char *name, const char *text);
/* Gives the item at *at, which starts as 0, and moves past it. False at the end. */
bool recipe_next(const struct strbuf *recipe, size_t *at, struct recipe_item *item);
/* The same, but false also where the items that describe one source end. */
bool recipe_next_of_source(const struct strbuf *recipe, size_t *at, struct recipe_item *item);
/* Counts the items of a kind, and gives the last of them unless `last` is NULL. */
unsigned recipe_count(const struct strbuf *recipe, enum recipe_kind kind, struct recipe_item *last);

#endif
