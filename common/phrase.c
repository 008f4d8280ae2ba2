#include "common/phrase.h"

#include "common/clock.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

struct phrase phrase_printf(const char *format, ...)
{
    struct phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.string, sizeof phrase.string, format, arguments);
    va_end(arguments);
    return phrase;
}

struct phrase phrase_bytes(uint64_t bytes)
{
    if (bytes < 1024 * 1024)
        return phrase_count(bytes, "byte");
    const char *unit = "MGTPE";
    uint64_t scaled = bytes / 1024;
    for (; scaled >= 1024 * 1024; scaled /= 1024)
        unit++;
    unsigned tenths = (scaled * 10 + 512) / 1024;
    return phrase_printf("%" PRIu64 " bytes (%u.%u %ciB)", bytes, tenths / 10, tenths % 10, *unit);
}

struct phrase phrase_seconds(uint64_t nanoseconds)
{
    uint64_t tenths = (nanoseconds + SECOND / 20) / (SECOND / 10);
    return phrase_printf("%" PRIu64 ".%" PRIu64 " s", tenths / 10, tenths % 10);
}

struct phrase phrase_sizes(const size_t *sizes, unsigned count)
{
    struct phrase phrase = {""};
    for (unsigned i = 0; i < count; i++)
        phrase = phrase_printf("%s%s%zu", phrase.string, i ? " x " : "", sizes[i]);
    return phrase;
}

struct phrase phrase_count(uint64_t count, const char *noun)
{
    size_t length = strlen(noun);
    const char *plural = length > 2 && strcmp(noun + length - 2, "ch") == 0 ? "es" : "s";
    return phrase_printf("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : plural);
}

unsigned edit_distance(const char *one, const char *other)
{
    enum { LONGEST = 127 };
    unsigned row[LONGEST + 1];
    size_t columns = strnlen(other, LONGEST);
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && one[i]; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 1; j <= columns; j++) {
            bool differ = tolower((unsigned char)one[i]) != tolower((unsigned char)other[j - 1]);
            unsigned replace = diagonal + differ, insert = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < insert ? replace : insert;
        }
    }
    return row[columns];
}
