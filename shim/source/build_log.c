#include "source/build_log.h"

#include "source/origin.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Each place costs a search, and a program may fail builds on purpose. The first error always gets one. */
enum { MOST_SEARCHES = 20, MOST_MISSES = 2 };

/* "name:line:column" in a line of the log. */
struct log_place {
    const char *start, *after_line;
    struct strbuf name;
    unsigned line;
};

/* NVIDIA, Intel, rusticl, PoCL and AMD, in that order. */
static bool is_drivers_name(const char *name)
{
    static const char *const patterns[] = {"<kernel>",      "<source>",
                                           "<stdin>",       "[0-9]",
                                           "[0-9][0-9]",    "[0-9][0-9][0-9]",
                                           "input.cl",      "*/tempfile[-_]*.cl",
                                           "*/kcache/*.cl", "*/comgr-*/Compile*Source*",
                                           "/tmp/OCL*.cl"};
    bool found = false;
    for (size_t i = 0; !found && i < COUNT_OF(patterns); i++)
        found = fnmatch(patterns[i], name, 0) == 0;
    return found;
}

static const char *skip_prefix(const char *line)
{
    static const char *const prefixes[] = {"error: ", "warning: ", "note: ", "In file included from "};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(line, prefixes[i], strlen(prefixes[i])) == 0)
            return line + strlen(prefixes[i]);
    return line;
}

static bool read_place(struct log_place *place, const char *line)
{
    place->start = skip_prefix(line);
    const char *colon = place->start + strcspn(place->start, ":\n");
    size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || colon[1 + digits] != ':')
        return false;
    strbuf_append(&place->name, place->start, colon - place->start);
    place->line = strtoul(colon + 1, NULL, 10);
    place->after_line = colon + 1 + digits;
    return true;
}

static bool is_error(const char *line, size_t length)
{
    return memmem(line, length, "error:", strlen("error:"));
}

struct location build_log_rename(struct strbuf *out, const char *log, const char *source)
{
    struct location first = {0};
    bool had_error = false;
    unsigned searches = 0, misses = 0;
    for (size_t length; *log; log += length) {
        length = strcspn(log, "\n");
        length += log[length] != '\0';
        struct log_place place = {0};
        const char *rest = log;
        if (read_place(&place, log)) {
            const char *name = strbuf_string(&place.name);
            const char *file = is_drivers_name(name) ? ORIGIN_SOURCE_NAME : name;
            bool is_first = !had_error && is_error(log, length);
            struct location found = {0};
            if (is_first || (misses < MOST_MISSES && searches++ < MOST_SEARCHES)) {
                found = origin_find(source, file, place.line, 0);
                misses += !found.file;
            }
            first = is_first ? found : first;
            had_error |= is_first;
            strbuf_append(out, log, place.start - log);
            origin_add_place(out, found, found.file || strchr(name, '/') ? file : name, place.line);
            rest = place.after_line;
        }
        strbuf_append(out, rest, log + length - rest);
        strbuf_free(&place.name);
    }
    return first;
}
