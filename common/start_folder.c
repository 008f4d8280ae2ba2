#include "common/start_folder.h"

#include <limits.h>
#include <unistd.h>

static char first_folder[PATH_MAX];

void start_folder_note(void)
{
    if (!getcwd(first_folder, sizeof first_folder))
        first_folder[0] = '\0';
}

void start_folder_add_path(struct strbuf *text, const char *path)
{
    if (path[0] != '/' && first_folder[0])
        strbuf_printf(text, "%s%s", first_folder, first_folder[1] ? "/" : "");
    strbuf_add(text, path);
}
