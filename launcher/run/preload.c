#include "run/preload.h"

#include "cli/messages.h"
#include "common/hash_map.h"
#include "common/path.h"
#include "run/environment.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY "libclblame.so"
/* The dynamic linker splits LD_PRELOAD at these, with no way to quote them. */
#define SEPARATORS " :"

/* Beside this command in a build folder, or in ../lib once installed. */
static void find_folder(char folder[PATH_MAX])
{
    static const char *const places[] = {"", "../lib/"};
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        message_exit("cannot tell where clblame is installed: /proc/self/exe: %s", strerror(errno));
    int length = (int)(path_last_part(self) - self);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        struct strbuf place = {0}, library = {0};
        strbuf_printf(&place, "%.*s%s", length, self, places[i]);
        strbuf_printf(&library, "%s" LIBRARY, strbuf_string(&place));
        bool found = access(strbuf_string(&library), R_OK) == 0 && realpath(strbuf_string(&place), folder);
        strbuf_free(&place);
        strbuf_free(&library);
        if (found)
            return;
    }
    message_exit(LIBRARY " is neither beside %s nor in ../lib; move the whole tree, or link to the command",
                 self);
}

/* The linker also expands $ORIGIN and $LIB. */
static bool can_preload_from(const char *folder)
{
    return !strpbrk(folder, SEPARATORS "$");
}

/* Whoever can write to this folder chooses code for the program to load. */
static bool make_private_folder(const char *folder)
{
    struct stat status;
    return (mkdir(folder, 0700) == 0 || errno == EEXIST) && lstat(folder, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static bool make_link(const char *link, const char *target)
{
    char found[PATH_MAX];
    return (symlink(target, link) == 0 || errno == EEXIST) && realpath(link, found) &&
           strcmp(found, target) == 0;
}

/* The link is to the folder, since the library finds the rewriter from its own path. It is never removed:
 * a process that outlives this one still has it in LD_PRELOAD, and others must not get to claim the name. */
static void add_alias(struct strbuf *out, const char *folder)
{
    const char *temporary;
    for (unsigned choice = 0; (temporary = path_temporary(choice)); choice++) {
        struct strbuf link = {0};
        strbuf_printf(&link, "%s/clblame-%u", temporary, (unsigned)geteuid());
        bool usable = can_preload_from(temporary) && make_private_folder(strbuf_string(&link));
        strbuf_printf(&link, "/%016" PRIx64, hash_mix_string(0, folder));
        usable = usable && make_link(strbuf_string(&link), folder);
        strbuf_add(out, usable ? strbuf_string(&link) : "");
        strbuf_free(&link);
        if (usable)
            return;
    }
    message_exit("LD_PRELOAD cannot hold the path %s, and no link to it could be made in /tmp/clblame-%u; "
                 "set TMPDIR to a folder of your own",
                 folder, (unsigned)geteuid());
}

/* Libraries that are already preloaded stay in front, where a sanitizer's runtime has to be. Another
 * clblame is dropped, since it would report everything twice. */
static void add_other_libraries(struct strbuf *out, const char *list)
{
    for (size_t length; *(list += strspn(list, SEPARATORS)); list += length) {
        length = strcspn(list, SEPARATORS);
        char *library = allocated(strndup(list, length));
        if (strcmp(path_last_part(library), LIBRARY) != 0)
            strbuf_printf(out, "%s:", library);
        free(library);
    }
}

void preload_set(void)
{
    char folder[PATH_MAX];
    struct strbuf list = {0};
    const char *before = getenv("LD_PRELOAD");
    find_folder(folder);
    add_other_libraries(&list, before ? before : "");
    if (can_preload_from(folder))
        strbuf_add(&list, folder);
    else
        add_alias(&list, folder);
    strbuf_add(&list, "/" LIBRARY);
    environment_put("LD_PRELOAD", strbuf_string(&list));
    strbuf_free(&list);
}
