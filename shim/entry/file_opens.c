/* Notes the source files that the program reads, so that a report can name the one that a kernel came from.
 * Only the modules that are loaded before clblame starts are followed, which leaves drivers alone. */
#include "base/import_table.h"
#include "base/thread.h"
#include "common/strbuf.h"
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
    static const struct import_redirection list[] = {
        {"open", (void *)noting_open, (void **)&real_open},
        {"open64", (void *)noting_open64, (void **)&real_open64},
        {"openat", (void *)noting_openat, (void **)&real_openat},
        {"openat64", (void *)noting_openat64, (void **)&real_openat64},
        {"fopen", (void *)noting_fopen, (void **)&real_fopen},
        {"fopen64", (void *)noting_fopen64, (void **)&real_fopen64},
    };
    int error_number = errno;
    import_table_redirect(list, COUNT_OF(list));
    errno = error_number;
}
