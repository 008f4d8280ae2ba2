#include "output/location.h"

#include "cli/messages.h"
#include "common/json_writer.h"
#include "common/path.h"
#include "logs/intern.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>

void location_add_uri(struct strbuf *out, const char *path)
{
    struct strbuf uri = {0};
    strbuf_add(&uri, *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        strbuf_printf(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    json_write_string(out, "uri", strbuf_string(&uri));
    strbuf_free(&uri);
}

/* A name in angle brackets stands for source that was never in a file. */
static bool is_file(const char *name)
{
    return name && *name && *name != '<';
}

/* Adds a file's path, relative to the root if it lies under it, and returns whether it does. */
static bool add_path(struct strbuf *out, const struct folders *folders, const char *file)
{
    struct strbuf tidy = {0};
    char real_file[PATH_MAX], real_root[PATH_MAX];
    path_add_tidy(&tidy, file);
    /* A relative name comes from a build that maps its source folder away, as -ffile-prefix-map does. */
    const char *relative =
        *file == '/' ? path_under(strbuf_string(&tidy), folders->root) : strbuf_string(&tidy);
    /* A compiler records the folder as the shell spelt it, which may be through a link. */
    if (!relative && realpath(file, real_file) && realpath(folders->root, real_root))
        relative = path_under(real_file, real_root);
    strbuf_add(out, relative ? relative : strbuf_string(&tidy));
    strbuf_free(&tidy);
    return relative != NULL;
}

/* Leaves the physical location open. */
static void open_place(struct strbuf *out, const struct folders *folders, const char *file, unsigned line)
{
    struct strbuf path = {0};
    bool relative = add_path(&path, folders, file);
    json_write_key(out, "physicalLocation");
    strbuf_add(out, "{\"artifactLocation\":{");
    location_add_uri(out, strbuf_string(&path));
    json_write_string(out, "uriBaseId", relative ? LOCATION_ROOT_ID : NULL);
    strbuf_add(out, "}");
    if (line)
        strbuf_printf(out, ",\"region\":{\"startLine\":%u}", line);
    strbuf_free(&path);
}

bool location_has_file(const struct frame *frame)
{
    return is_file(frame->file) || is_file(frame->module);
}

void location_add_frame(struct strbuf *out, const struct folders *folders, const struct frame *frame)
{
    if (is_file(frame->file)) {
        open_place(out, folders, frame->file, frame->line);
        strbuf_add(out, "}");
    } else if (is_file(frame->module)) {
        open_place(out, folders, frame->module, 0);
        strbuf_printf(out, ",\"address\":{\"relativeAddress\":%ju}}", (uintmax_t)frame->offset);
    }
    if (frame->function) {
        json_write_key(out, "logicalLocations");
        strbuf_add(out, "[{\"kind\":\"function\"");
        json_write_string(out, "name", frame->function);
        strbuf_add(out, "}]");
    }
}

static bool is_under_root(const struct folders *folders, const char *file)
{
    struct strbuf path = {0};
    bool under =
        is_file(file) && add_path(&path, folders, file) && strncmp(strbuf_string(&path), "../", 3) != 0;
    strbuf_free(&path);
    return under;
}

/* `name` is as the process knew it, from the folder that it ran in. */
static bool add_if_under_root(struct strbuf *out, const struct folders *folders, const char *name,
                              unsigned line)
{
    if (!is_file(name) || !line)
        return false;
    struct strbuf file = {0};
    if (*name != '/' && folders->started)
        strbuf_printf(&file, "%s/", folders->started);
    strbuf_add(&file, name);
    bool under = is_under_root(folders, strbuf_string(&file));
    if (under) {
        open_place(out, folders, strbuf_string(&file), line);
        strbuf_add(out, "}");
    }
    strbuf_free(&file);
    return under;
}

bool location_add_access(struct strbuf *out, const struct folders *folders, const struct access *access)
{
    return add_if_under_root(out, folders, access->location.file, access->location.line) ||
           add_if_under_root(out, folders, access->file, access->line);
}

const struct frame *location_in_tree(const struct folders *folders, const struct stack *stack)
{
    const struct frames *frames = stack_frames(stack);
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        if (frame_is_own(frame) && is_under_root(folders, frame->file))
            return frame;
    return NULL;
}

const struct frame *location_choose(const struct folders *folders, const struct stack *stack)
{
    const struct frame *frame = location_in_tree(folders, stack);
    return frame ? frame : stack_own_frame(stack);
}

/* The higher, the likelier it is that the repository has the file. */
static int rank_as_stand_in(const struct dirent *entry)
{
    static const char *const patterns[] = {"*.cl",     "*.py",           "*.c",    "*.cpp",
                                           "Makefile", "CMakeLists.txt", "README*"};
    int rank = 0;
    for (int i = 0; entry->d_type != DT_DIR && i < (int)COUNT_OF(patterns); i++)
        rank = fnmatch(patterns[i], entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0 ? i + 1 : rank;
    return rank;
}

static const char *find_stand_in(const char *root)
{
    struct dirent **entries = NULL;
    int count = scandir(root, &entries, rank_as_stand_in, alphasort), best = 0;
    for (int i = 0; i < count; i++)
        best = rank_as_stand_in(entries[i]) > rank_as_stand_in(entries[best]) ? i : best;
    const char *name = count > 0 ? allocated(strdup(entries[best]->d_name)) : "README.md";
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return name;
}

void location_add_stand_in(struct strbuf *out, const struct folders *folders, const char *script)
{
    static const char *name;
    if (add_if_under_root(out, folders, script, 1))
        return;
    name = name ? name : find_stand_in(folders->root);
    open_place(out, folders, name, 1);
    strbuf_add(out, "}");
}
