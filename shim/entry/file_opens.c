/* Notes the source files that the program reads, so that a report can name the one that a kernel came from.
 * Only the modules that are loaded before clblame starts are followed, which leaves drivers alone. */
#include "base/import_table.h"
#include "base/thread.h"
#include "source/opened_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>

/* A driver reads copies of the whole source, under names of its own. */
static int noted(int descriptor, const char *path, bool reads)
{
    if (reads && thread_state.activity == ACTIVITY_PROGRAM)
        opened_files_note_descriptor(descriptor, path);
    return descriptor;
}

static mode_t mode_among(va_list *rest, int flags)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(*rest, mode_t) : 0;
}

/* The function takes `parameters`, then the flags, and perhaps a mode. */
#define DEFINE_OPEN(name, parameters, arguments)                                                         \
    static int (*real_##name)(UNWRAP parameters, int flags, ...);                                        \
    static int noting_##name(UNWRAP parameters, int flags, ...)                                          \
    {                                                                                                    \
        va_list rest;                                                                                    \
        va_start(rest, flags);                                                                           \
        mode_t mode = mode_among(&rest, flags);                                                          \
        va_end(rest);                                                                                    \
        return noted(real_##name(UNWRAP arguments, flags, mode), path, (flags & O_ACCMODE) != O_WRONLY); \
    }
#define UNWRAP(...) __VA_ARGS__

#define DEFINE_FOPEN(name)                                           \
    static FILE *(*real_##name)(const char *path, const char *mode); \
    static FILE *noting_##name(const char *path, const char *mode)   \
    {                                                                \
        FILE *stream = real_##name(path, mode);                      \
        if (stream)                                                  \
            noted(fileno(stream), path, *mode == 'r');               \
        return stream;                                               \
    }

DEFINE_OPEN(open, (const char *path), (path))
DEFINE_OPEN(open64, (const char *path), (path))
DEFINE_OPEN(openat, (int folder, const char *path), (folder, path))
DEFINE_OPEN(openat64, (int folder, const char *path), (folder, path))
DEFINE_FOPEN(fopen)
DEFINE_FOPEN(fopen64)

__attribute__((constructor)) static void follow_opens(void)
{
#define REDIRECT(name)                                      \
    {                                                       \
#name, (void *)noting_##name, (void **)&real_##name \
    }
    static const struct import_redirection list[] = {REDIRECT(open),     REDIRECT(open64), REDIRECT(openat),
                                                     REDIRECT(openat64), REDIRECT(fopen),  REDIRECT(fopen64)};
    int error_number = errno;
    import_table_redirect(list, sizeof list / sizeof *list);
    errno = error_number;
}
