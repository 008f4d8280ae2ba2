/* Lines for a terminal, in colour or not. */
#ifndef OUTPUT_PAGE_H
#define OUTPUT_PAGE_H

#include "common/rules.h"
#include "common/strbuf.h"

#include <stdio.h>

#define PAGE_BOLD "1"
#define PAGE_GREEN "32"
extern const char *const page_severity_colors[SEVERITY_COUNT];

struct page {
    FILE *out;
    bool colored;
    struct strbuf text; /* not yet written */
};

/* color is the value of --color, or NULL. */
struct page page_open(FILE *out, const char *color);
/* All words from logs pass through here, so none of them can act on the terminal. The color may be NULL. */
void page_add(struct page *page, const char *color, const char *format, ...) PRINTF_LIKE(3);
void page_end_line(struct page *page);
void page_flush(struct page *page);

#endif
