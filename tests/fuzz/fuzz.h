/* What the fuzz targets share. Besides not crashing, a parser must give the same result for a file however
 * it was saved, and must say so when it makes nothing of it. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/lines.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                  \
    do {                                                                    \
        if (!(condition)) {                                                 \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                        \
        }                                                                   \
    } while (0)

/* Parses the lines, and adds all that came of them to `result`. */
typedef void (*fuzz_parser)(struct lines *lines, struct text *result);

/* Each complaint names the file, and together they fit on a few screens. */
static inline void fuzz_check_complaints(const struct text *complaints, struct text *result)
{
    REQUIRE(complaints->length < 8192);
    TEXT_EACH_LINE (line, complaints) {
        REQUIRE(strncmp(line, "file: ", 6) == 0);
        text_printf(result, "%s\n", line);
    }
}

static inline void fuzz_file(const uint8_t *data, size_t size, fuzz_parser parse)
{
    struct lines lines;
    struct text resaved = {0}, first = {0}, second = {0};
    if (!lines_from_bytes(&lines, (const char *)data, size)) {
        text_add(&resaved, "\xef\xbb\xbf");
        for (const char *line; (line = lines_next(&lines));)
            text_printf(&resaved, " \t%s \r\n", line);
        lines_close(&lines);
        REQUIRE(!lines_from_bytes(&lines, (const char *)data, size));
        parse(&lines, &first);
        lines_close(&lines);
        REQUIRE(!lines_from_bytes(&lines, resaved.bytes, resaved.length));
        parse(&lines, &second);
        REQUIRE(first.length == second.length &&
                !memcmp(text_string(&first), text_string(&second), first.length));
    }
    lines_close(&lines);
    text_free(&resaved);
    text_free(&first);
    text_free(&second);
}

#endif
