/* The command line: which command, its flags, and the words that are left. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "common/options.h"

enum command { RUN = 1, REPORT = 2, EXPLAIN = 4 };

/* Each flag's value as it was typed, "1" for a bare switch, or NULL. All have been checked. */
struct flags {
    enum command command;
    const char *library[OPTION_COUNT];
#define FLAG(field, ...) const char *field;
#include "cli/flags.def"
#undef FLAG
    char **words; /* ended by NULL */
};

struct flag_info {
    size_t offset;
    unsigned commands;
    const char *flag, *value_name, *help;
};

extern const struct flag_info flag_table[];
extern const size_t flag_count;

/* Reorders arguments, which is argv without the command's name. Exits with a message on a mistake. */
void flags_parse(struct flags *flags, char **arguments);

#endif
