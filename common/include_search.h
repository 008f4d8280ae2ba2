/* The places where a driver looks for the file of an #include, in its order. The caller says what it means
 * to try one. */
#ifndef COMMON_INCLUDE_SEARCH_H
#define COMMON_INCLUDE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

struct include_search {
    const char *build_options;
    /* Each returns true to end the search. */
    bool (*try_file)(void *context, const char *path);
    bool (*try_header)(void *context, const char *name); /* of those given to clCompileProgram; optional */
    void *context;
};

/* `beside` is the path of the including file, or NULL for a name in angle brackets. Returns whether a try
 * succeeded. */
bool include_search_find(const struct include_search *search, const char *name, const char *beside);

/* Finds the next #include in a text, without preprocessing it. Gives what follows that word, or NULL. */
const char *include_search_next_directive(const char *text);
/* The length of the name that is there, with its quotes or brackets; 0 if it takes a preprocessor to tell. */
size_t include_search_name_length(const char *at);

#endif
