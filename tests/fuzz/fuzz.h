/* What the fuzz targets share. Besides not crashing, a parser must give the same result for a file however
 * it was saved, and must say so when it makes nothing of it. */
#ifndef FUZZ_H
#define FUZZ_H

#include "common/text_file.h"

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
typedef void (*fuzz_parser)(struct text_file *lines, struct strbuf *result);

/* Each complaint names the file, and together they fit on a few screens. */
static inline void fuzz_check_complaints(const struct strbuf *complaints, struct strbuf *result)
{
    REQUIRE(complaints->length < 8192);
    STRBUF_EACH (line, complaints) {
        REQUIRE(strncmp(line, "file: ", 6) == 0);
        strbuf_printf(result, "%s\n", line);
    }
}

static inline void fuzz_file(const uint8_t *data, size_t size, fuzz_parser parse)
{
    struct text_file lines;
    struct strbuf resaved = {0}, first = {0}, second = {0};
    if (!text_file_from_bytes(&lines, (const char *)data, size)) {
        strbuf_add(&resaved, "\xef\xbb\xbf");
        for (const char *line; (line = text_file_next(&lines));)
            strbuf_printf(&resaved, " \t%s \r\n", line);
        text_file_close(&lines);
        REQUIRE(!text_file_from_bytes(&lines, (const char *)data, size));
        parse(&lines, &first);
        text_file_close(&lines);
        REQUIRE(!text_file_from_bytes(&lines, resaved.bytes, resaved.length));
        parse(&lines, &second);
        REQUIRE(first.length == second.length &&
                !memcmp(strbuf_string(&first), strbuf_string(&second), first.length));
    }
    text_file_close(&lines);
    strbuf_free(&resaved);
    strbuf_free(&first);
    strbuf_free(&second);
}

#endif
