/* The three things that clblame does. Each returns the exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "cli/flags.h"

/* Does not return if a signal ended the program: the same signal then ends this process. */
int command_run(const struct flags *flags);
int command_report(const struct flags *flags);
int command_explain(const struct flags *flags);

#endif
