/* Splits the options of clBuildProgram into words. Drivers agree that double quotes hold a word together
 * and are dropped, and that a single quote is an ordinary character, as -DLETTER='a' needs. A backslash
 * keeps a double quote or a space, as on Intel's driver; PoCL fails such a build. */
#ifndef COMMON_BUILD_OPTIONS_H
#define COMMON_BUILD_OPTIONS_H

#include "common/strbuf.h"

struct build_option {
    char letter;        /* D, U or I for the options of the preprocessor, else 0 */
    struct strbuf text; /* the value after that letter, attached or not; else the whole word */
};

/* Reads the option at *rest and moves past it. Zero `option` before the first call. At the end this frees
 * its text and returns false; a caller that stops earlier frees the text itself. */
bool build_options_next(const char **rest, struct build_option *option);

#endif
