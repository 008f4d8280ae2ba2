/* The text of --help, made from the tables of options and flags. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/flags.h"

#include <stdio.h>

void help_print_usage(FILE *out);
void help_print(FILE *out);

/* Prints a label, and beside it a paragraph that starts at a column and wraps to fit a terminal. */
void help_print_item(FILE *out, const char *label, int column, const char *paragraph);

#endif
