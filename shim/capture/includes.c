#include "capture/includes.h"

#include "base/process.h"
#include "common/include_search.h"
#include "common/text_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_FILES = 1000 };

static struct phrase copy_name(unsigned number, const char *path)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    struct phrase name = phrase_printf("include-%u-%.60s", number, strrchr(path, '/') + 1);
    for (char *at = name.string; *(at += strspn(at, harmless));)
        *at = '_';
    return name;
}

static bool is_file(const char *path, char real[PATH_MAX])
{
    struct stat status;
    return realpath(path, real) && stat(real, &status) == 0 && S_ISREG(status.st_mode);
}

/* The program may have changed its working folder since the build, so the first one is tried too. */
static bool try_file(void *real, const char *path)
{
    struct strbuf from_start = {0};
    start_folder_add_path(&from_start, path);
    bool found = is_file(path, real) || is_file(strbuf_string(&from_start), real);
    strbuf_free(&from_start);
    return found;
}

/* The replay passes the headers of clCompileProgram as the program did. One may name another that is
 * beside it, without the folder. */
static bool is_header(const struct program *program, const char *name)
{
    for (unsigned i = 0; i < program->part_count; i++)
        for (const char *tail = program->parts[i].include_name; tail;
             tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
            if (strcmp(tail, name) == 0)
                return true;
    return false;
}

/* The number of the file's copy, which includes_end will write; 0 if there are too many. */
static unsigned number_of(struct includes *includes, const char *path)
{
    unsigned number = includes->first;
    STRBUF_EACH (known, &includes->paths) {
        if (strcmp(known, path) == 0)
            return number;
        number++;
    }
    if (includes->count == MOST_FILES)
        return 0;
    strbuf_append(&includes->paths, path, strlen(path) + 1);
    return includes->paths.cut ? 0 : ++includes->count;
}

struct scan {
    struct includes *includes;
    struct replay_writer *writer;
    const char *name, *path; /* of the copy, and of the original if that is a file */
    struct strbuf copy;
};

/* `at` is what follows the word include. Returns how much of it has been replaced in the copy. */
static size_t redirect(struct scan *scan, const char *at)
{
    size_t length = include_search_name_length(at);
    if (!length) {
        replay_gap(scan->writer, "the file of #include %.*s in %s, since only the compiler can tell its name",
                   (int)strcspn(at, "\r\n"), at, scan->name);
        return 0;
    }
    struct strbuf name = {0};
    char real[PATH_MAX];
    unsigned number = 0;
    strbuf_append(&name, at + 1, length - 2);
    if (!is_header(scan->includes->program, strbuf_string(&name))) {
        struct include_search search = {strbuf_string(&scan->includes->program->options), try_file, NULL,
                                        real};
        bool found = include_search_find(&search, strbuf_string(&name), *at == '"' ? scan->path : NULL);
        number = found ? number_of(scan->includes, real) : 0;
        if (number)
            strbuf_printf(&scan->copy, "\"%s\"", copy_name(number, real).string);
        else
            replay_gap(scan->writer, "the file of #include %.*s in %s, %s", (int)length, at, scan->name,
                       found ? "since there are too many" : "which was not found; the build may not need it");
    }
    strbuf_free(&name);
    return number ? length : 0;
}

static void write_copy(struct scan scan, const struct strbuf *source)
{
    const char *at = strbuf_string(source), *end = at + source->length;
    for (const char *name; (name = include_search_next_directive(at)); at = name + redirect(&scan, name))
        strbuf_append(&scan.copy, at, name - at);
    strbuf_append(&scan.copy, at, end - at);
    scan.copy.cut |= source->cut;
    replay_write_file(scan.writer, scan.name, &scan.copy);
    strbuf_free(&scan.copy);
}

void includes_begin(struct includes *includes, const struct program *program)
{
    includes->program = program;
    includes->first = includes->count + 1;
}

void includes_write(struct includes *includes, struct replay_writer *writer, const char *name,
                    const struct strbuf *source)
{
    write_copy((struct scan){includes, writer, name}, source);
}

bool includes_end(struct includes *includes, struct replay_writer *writer)
{
    unsigned number = includes->first;
    /* Each copy may lengthen the list, and so move it. */
    for (size_t at = 0; at < includes->paths.length; number++) {
        char path[PATH_MAX];
        at += snprintf(path, sizeof path, "%s", includes->paths.bytes + at) + 1;
        struct phrase name = copy_name(number, path);
        struct strbuf content = {0};
        const char *failure = text_file_read_raw(&content, path);
        if (failure) {
            replay_gap(writer, "the included file %s: %s", path, failure);
        } else {
            write_copy((struct scan){includes, writer, name.string, path}, &content);
            replay_list_file(writer, name.string, "the included file %s", path);
        }
        strbuf_free(&content);
    }
    strbuf_free(&includes->paths);
    return number > includes->first;
}
