#include "capture/draft.h"

void draft_free(struct draft *draft)
{
    strbuf_free(&draft->code);
    strbuf_free(&draft->files);
    strbuf_free(&draft->gaps);
}

void draft_fail(struct draft *draft, const char *failure)
{
    if (!draft->failure)
        draft->failure = failure;
}

void draft_write(struct draft *draft, const char *name, const struct strbuf *content)
{
    if (content->cut)
        draft_fail(draft, "out of memory");
    if (!draft->failure)
        draft_fail(draft, folder_write(&draft->folder, name, strbuf_string(content), content->length));
}

#define ADD_FORMATTED(text)                  \
    va_list arguments;                       \
    va_start(arguments, format);             \
    strbuf_vprintf(text, format, arguments); \
    va_end(arguments)

void draft_list(struct draft *draft, const char *name, const char *format, ...)
{
    strbuf_printf(&draft->files, "%-16s  ", name);
    ADD_FORMATTED(&draft->files);
    strbuf_append(&draft->files, "", 1);
}

void draft_gap(struct draft *draft, const char *format, ...)
{
    ADD_FORMATTED(&draft->gaps);
    strbuf_append(&draft->gaps, "", 1);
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
    strbuf_add(&draft->code, string ? "\"" : "NULL");
    for (const char *at = string; at && *at; at++)
        if (!is_printable(*at))
            draft_code(draft, "\\%03o", (unsigned char)*at);
        else
            draft_code(draft, strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
    strbuf_add(&draft->code, string ? "\"" : "");
}

void draft_comment(struct draft *draft, const char *format, ...)
{
    struct strbuf words = {0};
    ADD_FORMATTED(&words);
    strbuf_add(&draft->code, "    /* ");
    for (const char *at = strbuf_string(&words); *at; at++) {
        bool delimiter = (at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*');
        bool trigraph = at[0] == '?' && at[1] == '?';
        draft_code(draft, delimiter || trigraph ? "%c " : "%c", is_printable(*at) ? *at : '_');
    }
    strbuf_add(&draft->code, " */\n");
    strbuf_free(&words);
}
