#include "capture/draft.h"

void draft_free(struct draft *draft)
{
    text_free(&draft->code);
    text_free(&draft->files);
    text_free(&draft->gaps);
}

void draft_fail(struct draft *draft, const char *failure)
{
    if (!draft->failure)
        draft->failure = failure;
}

void draft_write(struct draft *draft, const char *name, const struct text *content)
{
    if (content->cut)
        draft_fail(draft, "out of memory");
    if (!draft->failure)
        draft_fail(draft, folder_write(&draft->folder, name, text_string(content), content->length));
}

#define ADD_FORMATTED(text)                \
    va_list arguments;                     \
    va_start(arguments, format);           \
    text_vprintf(text, format, arguments); \
    va_end(arguments)

void draft_list(struct draft *draft, const char *name, const char *format, ...)
{
    text_printf(&draft->files, "%-16s  ", name);
    ADD_FORMATTED(&draft->files);
    text_append(&draft->files, "", 1);
}

void draft_gap(struct draft *draft, const char *format, ...)
{
    ADD_FORMATTED(&draft->gaps);
    text_append(&draft->gaps, "", 1);
}

void draft_code(struct draft *draft, const char *format, ...)
{
    ADD_FORMATTED(&draft->code);
}

static bool is_printable(char character)
{
    return character >= ' ' && character <= '~';
}

/* A question mark could begin a trigraph. */
void draft_literal(struct draft *draft, const char *string)
{
    text_add(&draft->code, string ? "\"" : "NULL");
    for (const char *at = string; at && *at; at++)
        if (!is_printable(*at))
            draft_code(draft, "\\%03o", (unsigned char)*at);
        else
            draft_code(draft, strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
    text_add(&draft->code, string ? "\"" : "");
}

void draft_comment(struct draft *draft, const char *format, ...)
{
    struct text words = {0};
    ADD_FORMATTED(&words);
    text_add(&draft->code, "    /* ");
    for (const char *at = text_string(&words); *at; at++) {
        bool delimiter = (at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*');
        bool trigraph = at[0] == '?' && at[1] == '?';
        draft_code(draft, delimiter || trigraph ? "%c " : "%c", is_printable(*at) ? *at : '_');
    }
    text_add(&draft->code, " */\n");
    text_free(&words);
}
