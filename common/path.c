#include "common/path.h"

#include <stdlib.h>

const char *path_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_add_tidy(struct strbuf *out, const char *path)
{
    if (*path == '/')
        strbuf_add(out, "/");
    size_t start = out->length, depth = 0;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        bool is_up = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_up && depth && !out->cut) {
            const char *slash = strrchr(out->bytes + start, '/');
            out->length = slash ? (size_t)(slash - out->bytes) : start;
            out->bytes[out->length] = '\0';
            depth--;
        } else if (length != 1 || *path != '.') {
            strbuf_printf(out, "%s%.*s", out->length > start ? "/" : "", (int)length, path);
            depth += !is_up;
        }
    }
}

const char *path_under(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_temporary(unsigned choice)
{
    const char *chosen = getenv("TMPDIR");
    if (chosen && *chosen == '/' && choice-- == 0)
        return chosen;
    return choice == 0 ? "/tmp" : NULL;
}
