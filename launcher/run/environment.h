/* Turns flags into the variables that the program inherits. */
#ifndef RUN_ENVIRONMENT_H
#define RUN_ENVIRONMENT_H

#include "cli/flags.h"

/* Also fills `options` with what the library will see. Exits with a message if a path is of no use. */
void environment_set(const struct flags *flags);

void environment_put(const char *variable, const char *value);

/* Whether a value of CLBLAME_LOG or CLBLAME_JSON, which may be NULL, stands for standard error. */
bool environment_is_stderr(const char *pattern);

#endif
