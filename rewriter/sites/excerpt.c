#include "rewriter/sites/excerpt.h"

#include "rewriter/support.h"

#define TAB "    "

enum { WIDEST = 120, LEAD = 40, MOST_TOKENS = 200 };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Adds the part of a line from byte `from` on, with spaces for each tab. */
static void add_window(struct strbuf *out, const char *line, int from)
{
    int length = (int)strcspn(line, "\n"), end = length < from + WIDEST ? length : from + WIDEST;
    while (from < end && continues_character(line[from]))
        from++;
    while (end < length && continues_character(line[end]))
        end++;
    for (int at = from; at < end; at++)
        strbuf_append(out, line[at] == '\t' ? TAB : &line[at], line[at] == '\t' ? strlen(TAB) : 1);
    strbuf_add(out, "\n");
}

static bool is_on_line_of(const struct token *token, const struct token *other)
{
    return token->place->text == other->place->text && token->width;
}

struct excerpt excerpt_of(const struct site *site)
{
    const struct token *main = &tree_tokens.items[site->token];
    int start = main->column, end = start + main->width;
    bool is_one_token = site->form == FORM_INITIALIZER || site->form == FORM_EXIT;
    for (size_t i = site->node->first;
         !is_one_token && i <= site->node->last && i < site->node->first + MOST_TOKENS; i++) {
        const struct token *token = &tree_tokens.items[i];
        if (is_on_line_of(token, main)) {
            start = token->column < start ? token->column : start;
            end = token->column + token->width > end ? token->column + token->width : end;
        }
    }

    const char *line = main->place->text, *line_end = line + strcspn(line, "\n");
    int from = end > WIDEST && start > LEAD ? start - LEAD : 0;
    struct strbuf text = {0};
    add_window(&text, main->place->text_before ? main->place->text_before : "", from);
    add_window(&text, line, from);
    for (int at = from; at < end && at < from + WIDEST && line + at < line_end; at++)
        for (size_t left = line[at] == '\t' ? strlen(TAB) : !continues_character(line[at]); left > 0; left--)
            strbuf_add(&text, at < start ? " " : at == start ? "^" : "~");
    strbuf_add(&text, "\n");
    add_window(&text, *line_end ? line_end + 1 : "", from);
    return (struct excerpt){start + 1, strbuf_string(&text)};
}
