#include "output/page.h"

#include <stdlib.h>
#include <unistd.h>

/* Less than this goes out in one write, so that the reports of parallel runs do not mix. */
enum { MOST_HELD = 1 << 16 };

const char *const page_severity_colors[SEVERITY_COUNT] = {"1;36", "1;33", "1;31"};

static bool wants_color(FILE *out, const char *color)
{
    if (color && strcasecmp(color, "auto") != 0)
        return strcasecmp(color, "always") == 0;
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) && isatty(fileno(out));
}

struct page page_open(FILE *out, const char *color)
{
    return (struct page){out, wants_color(out, color)};
}

void page_add(struct page *page, const char *color, const char *format, ...)
{
    struct strbuf words = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(&words, format, arguments);
    va_end(arguments);
    if (color && page->colored)
        strbuf_printf(&page->text, "\033[%sm", color);
    strbuf_add_plain(&page->text, strbuf_string(&words));
    if (color && page->colored)
        strbuf_add(&page->text, "\033[0m");
    strbuf_free(&words);
}

void page_end_line(struct page *page)
{
    strbuf_add(&page->text, "\n");
    if (page->text.length > MOST_HELD)
        page_flush(page);
}

void page_flush(struct page *page)
{
    fputs(strbuf_string(&page->text), page->out);
    strbuf_free(&page->text);
}
