/* Redirects the calls that loaded modules make to a function of another, with no symbol exported for it. */
#ifndef BASE_IMPORT_TABLE_H
#define BASE_IMPORT_TABLE_H

#include <stddef.h>

struct import_redirection {
    const char *name;
    void *replacement;
    void **original; /* set before any call can reach the replacement */
};

/* It covers the modules that are loaded now, other than clblame, and calls through the procedure linkage
 * table alone. On processors other than x86-64 and aarch64 it does nothing. */
void import_table_redirect(const struct import_redirection *list, size_t count);

#endif
