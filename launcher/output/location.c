#include "output/location.h"

#include "cli/path.h"
#include "common/json_writer.h"
#include "logs/intern.h"

#include <ctype.h>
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

bool location_add_access(struct strbuf *out, const struct folders *folders, const struct access *access)
{
    if (!is_file(access->file) || !access->line)
        return false;
    struct strbuf file = {0};
    /* The compiler found it from the folder that the program ran in. */
    if (*access->file != '/' && folders->started)
        strbuf_printf(&file, "%s/", folders->started);
    strbuf_add(&file, access->file);
    open_place(out, folders, strbuf_string(&file), access->line);
    strbuf_add(out, "}");
    strbuf_free(&file);
    return true;
}

static bool is_under_root(const struct folders *folders, const struct frame *frame)
{
    struct strbuf path = {0};
    bool under = add_path(&path, folders, frame->file);
    strbuf_free(&path);
    return under;
}

const struct frame *location_choose(const struct folders *folders, const struct stack *stack)
{
    const struct frames *frames = stack_frames(stack);
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        if (frame_is_own(frame) && is_under_root(folders, frame))
            return frame;
    return stack_own_frame(stack);
}
