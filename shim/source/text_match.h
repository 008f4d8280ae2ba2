/* Finds the place in a file that has the same text as a place in a kernel's source. Both are compared without
 * what a host language adds or takes away: blanks, quotes, backslashes and braces. A placeholder of a
 * template, such as ${type}, stands for any short text. */
#ifndef SOURCE_TEXT_MATCH_H
#define SOURCE_TEXT_MATCH_H

#include "common/strbuf.h"

struct bare_text {
    struct strbuf characters;
    struct strbuf line_starts; /* for each line, the position of its first character as a uint32_t */
};

/* What to look for. The positions are in the bare text. */
struct wanted_text {
    struct bare_text source;
    size_t heading;    /* the name of the function that the place is in */
    size_t start, end; /* the statement or line, all of which must be there */
    bool is_whole_line;
    char word[64]; /* the longest name on its line, for passing over files quickly */
};

struct text_match {
    size_t length; /* of the text that is the same, around the place; 0 if no place fits */
    unsigned line;
    bool is_tied; /* another line fits as well */
};

/* Lines end in \n, and count from 1 as columns do. Column 0 asks for the whole line, which must then be one
 * line of the file too. False if there is no such place. Call text_match_free either way. */
bool text_match_prepare(struct wanted_text *wanted, const char *source, unsigned line, unsigned column);
void text_match_free(struct wanted_text *wanted);

struct text_match text_match_find(const struct wanted_text *wanted, const char *file_text);

#endif
