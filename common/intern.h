/* Strings that last as long as the process, so that history and findings can hold plain pointers
 * to names. Equal strings share one address. */
#ifndef COMMON_INTERN_H
#define COMMON_INTERN_H

/* NULL for NULL. Once 4 MiB of names are kept, new ones get a placeholder. */
const char *intern(const char *string);

#endif
