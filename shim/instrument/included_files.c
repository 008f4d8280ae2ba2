#include "instrument/included_files.h"

#include "common/clock.h"
#include "common/include_search.h"
#include "common/protocol.h"
#include "common/text_file.h"
#include "instrument/recipe.h"

#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_PATHS = 4096, MOST_DEPTH = 64, MOST_BYTES = PROTOCOL_SOURCE_LIMIT_MIB << 20 };

struct tried_path {
    bool exists;
    dev_t device;
    ino_t inode;
    size_t path; /* its offset in the recipe */
};

struct scan {
    struct strbuf *recipe;
    const struct program *program;
    struct strbuf tried; /* of struct tried_path */
    unsigned depth;
    bool is_incomplete;
};

static void follow_includes(struct scan *scan, const char *text, const char *path);

static uint64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

static void keep_file(struct scan *scan, const char *path)
{
    struct strbuf content = {0};
    if (text_file_read_raw(&content, path)) {
        scan->is_incomplete = true;
    } else {
        recipe_add(scan->recipe, RECIPE_FILE, path, strbuf_string(&content));
        follow_includes(scan, strbuf_string(&content), path);
    }
    strbuf_free(&content);
}

static bool try_file(void *context, const char *path)
{
    struct scan *scan = context;
    const struct tried_path *tried = (const struct tried_path *)scan->tried.bytes, *same = NULL;
    size_t count = scan->tried.length / sizeof *tried;
    struct stat status = {0};
    bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (count == MOST_PATHS || scan->depth == MOST_DEPTH || scan->recipe->cut || scan->tried.cut ||
        scan->recipe->length + status.st_size > MOST_BYTES || (exists && access(path, R_OK) != 0)) {
        scan->is_incomplete = true;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (tried[i].path < scan->recipe->length && strcmp(scan->recipe->bytes + tried[i].path, path) == 0)
            return tried[i].exists;
        if (!same && exists && tried[i].device == status.st_dev && tried[i].inode == status.st_ino)
            same = &tried[i];
    }
    struct tried_path fresh = {exists, status.st_dev, status.st_ino, scan->recipe->length + 1};
    struct strbuf first_path = {0};
    strbuf_add(&first_path,
               same && same->path < scan->recipe->length ? scan->recipe->bytes + same->path : "");
    strbuf_append(&scan->tried, (const char *)&fresh, sizeof fresh);
    if (exists && !first_path.length)
        keep_file(scan, path);
    else
        recipe_add(scan->recipe, exists ? RECIPE_ALIAS : RECIPE_NO_FILE, path, strbuf_string(&first_path));
    strbuf_free(&first_path);
    return exists;
}

static bool try_header(void *context, const char *name)
{
    const struct program *program = ((struct scan *)context)->program;
    for (unsigned i = 0; i < program->part_count; i++)
        if (program->parts[i].include_name && strcmp(program->parts[i].include_name, name) == 0)
            return true;
    return false;
}

/* False unless a name in quotes or brackets is at `at`. */
static bool follow_name(struct scan *scan, const char *at, const char *path)
{
    struct include_search search = {strbuf_string(&scan->program->options), try_file, try_header, scan};
    size_t length = include_search_name_length(at);
    struct strbuf name = {0};
    if (length)
        strbuf_append(&name, at + 1, length - 2);
    bool is_name = name.length && !name.cut;
    if (is_name)
        include_search_find(&search, name.bytes, *at == '"' ? path : NULL);
    strbuf_free(&name);
    return is_name;
}

/* Follows each name that stands after this macro in `definitions`. Keeping a file too many does no harm. */
static void follow_macro(struct scan *scan, const char *macro, const char *definitions, const char *path)
{
    size_t length = strcspn(macro, " \t\r\n(/");
    const char *end = definitions + strlen(definitions);
    for (const char *at = definitions; length && (at = memmem(at, end - at, macro, length));) {
        at += length;
        follow_name(scan, at + strspn(at, " \t="), path);
    }
}

static void follow_includes(struct scan *scan, const char *text, const char *path)
{
    scan->is_incomplete |= strstr(text, "__has_include") != NULL;
    scan->depth++;
    for (const char *at = strstr(text, "include") ? text : ""; (at = include_search_next_directive(at));) {
        if (follow_name(scan, at, path))
            continue;
        scan->is_incomplete = true;
        follow_macro(scan, at, text, path);
        follow_macro(scan, at, strbuf_string(&scan->program->options), path);
    }
    scan->depth--;
}

void included_files_add(struct strbuf *recipe, const struct program *program)
{
    /* Files get their times from the coarse clock. */
    struct timespec now;
    char folder[PATH_MAX];
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    recipe_add(recipe, RECIPE_FOLDER, getcwd(folder, sizeof folder) ? folder : "",
               phrase_printf("%" PRIu64, nanoseconds(now)).string);

    struct scan scan = {recipe, program};
    follow_includes(&scan, strbuf_string(&program->source), "");
    for (unsigned i = 0; i < program->part_count; i++) {
        const struct program_part *part = &program->parts[i];
        if (!part->program || !part->include_name)
            continue;
        recipe_add(recipe, RECIPE_HEADER, part->include_name, strbuf_string(&part->program->source));
        recipe->cut |= part->program->source.cut;
        follow_includes(&scan, strbuf_string(&part->program->source), part->include_name);
    }
    if (scan.is_incomplete)
        recipe_add(recipe, RECIPE_COMPUTED, "", "");
    strbuf_free(&scan.tried);
}

const char *included_files_first_changed(const struct strbuf *reply, struct build_place place)
{
    struct protocol_file file;
    for (size_t at = 0; PROTOCOL_NEXT(reply, &at, &file);) {
        struct strbuf path = {0};
        struct stat status;
        strbuf_printf(&path, "%s/%s", *file.path == '/' ? "" : place.folder, file.path);
        bool is_old = stat(strbuf_string(&path), &status) == 0 && nanoseconds(status.st_ctim) < place.time;
        strbuf_free(&path);
        if (file.hash && !is_old)
            return file.path;
    }
    return NULL;
}
