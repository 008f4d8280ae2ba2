#include "rewriter/sites/builtin_names.h"

#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char **names;
static size_t name_count;

/* A declaration's name stands before its first parenthesis. Its overloads follow one another. */
static void read_line(const char *line)
{
    size_t end = strcspn(line, "("), start = end;
    if (!line[end] || strchr("*/#", line[strspn(line, " ")]))
        return;
    while (start && (isalnum((unsigned char)line[start - 1]) || line[start - 1] == '_'))
        start--;
    const char *name = format("%.*s", (int)(end - start), line + start);
    if (!name_count || strcmp(names[name_count - 1], name) != 0)
        APPEND(names, name_count, name);
}

static void read_header(void)
{
    FILE *header = fopen(BUILTIN_NAMES_HEADER, "r");
    if (!header)
        refuse("clang's header %s cannot be read", BUILTIN_NAMES_HEADER);
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, header) >= 0;)
        read_line(line);
    free(line);
    fclose(header);
}

bool builtin_names_has(const char *name)
{
    if (!names)
        read_header();
    for (size_t i = 0; i < name_count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}
