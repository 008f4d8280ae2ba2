#include "base/logfile.h"

#include "base/process.h"
#include "base/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { PATIENCE_MS = 1000 };

void logfile_expand(struct strbuf *path, const char *pattern)
{
    struct utsname host;
    int rank = rank_read().number;
    if (pattern[0] != '/')
        start_folder_add_path(path, "");
    for (const char *at = pattern; *at; at++) {
        if (at[0] != '%' || !at[1] || !strchr("ephr%", at[1]))
            strbuf_append(path, at, 1);
        else if (*++at == 'e')
            strbuf_printf(path, "%.100s", process_name());
        else if (*at == 'r')
            strbuf_printf(path, "%d", rank >= 0 ? rank : (int)process_id());
        else if (*at == 'p')
            strbuf_printf(path, "%d", (int)process_id());
        else if (*at == 'h')
            strbuf_add(path, uname(&host) == 0 ? host.nodename : "host");
        else
            strbuf_add(path, "%");
    }
}

void logfile_choose(struct logfile *log, const char *pattern, bool is_default)
{
    *log = (struct logfile){.target = pattern ? LOGFILE_STDERR : LOGFILE_OFF, .guessable = is_default};
    if (!pattern || strcasecmp(pattern, "stderr") == 0 || strcmp(pattern, "/dev/stderr") == 0)
        return;
    logfile_expand(&log->path, pattern);
    if (!log->path.cut)
        log->target = LOGFILE_FILE;
}

static int write_fully(int descriptor, const struct strbuf *record, size_t *written)
{
    while (*written < record->length) {
        ssize_t count = write(descriptor, record->bytes + *written, record->length - *written);
        int error = count ? errno : EIO;
        if (count > 0)
            *written += count;
        else if (error == EAGAIN && poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, PATIENCE_MS) > 0)
            continue;
        else if (error != EINTR)
            return error;
    }
    return 0;
}

/* A broken pipe or a file size limit raises a signal that would end the program: hold and discard it. */
static int write_quietly(int descriptor, const struct strbuf *record, size_t *written)
{
    sigset_t held, before, pending;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    sigpending(&pending);
    int error = write_fully(descriptor, record, written);
    int raised = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigemptyset(&held);
        sigaddset(&held, raised);
        sigtimedwait(&held, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void logfile_to_stderr(const struct strbuf *record)
{
    int cancel;
    size_t written = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    if (!record->cut && process_has_stderr())
        write_quietly(STDERR_FILENO, record, &written);
    pthread_setcancelstate(cancel, NULL);
}

/* Returns NULL, or why the record could not be written. */
static const char *append(const struct logfile *log, const struct strbuf *record)
{
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    int descriptor = open(strbuf_string(&log->path), flags | (log->guessable ? O_NOFOLLOW : 0), 0600);
    if (descriptor < 0)
        return errno == ELOOP ? "it is a symbolic link" : strerror(errno);

    struct stat file;
    size_t written = 0;
    int error = fstat(descriptor, &file) == 0 ? 0 : errno;
    bool planted =
        !error && log->guessable && (!S_ISREG(file.st_mode) || file.st_nlink > 1 || file.st_uid != geteuid());
    if (!error && !planted)
        error = write_quietly(descriptor, record, &written);
    /* Take back half a record, unless another process has appended since. */
    if (error && written && lseek(descriptor, 0, SEEK_END) == file.st_size + (off_t)written)
        (void)!ftruncate(descriptor, file.st_size);
    close(descriptor);
    return planted ? "it is not a plain file of this user" : error ? strerror(error) : NULL;
}

void logfile_write(struct logfile *log, const struct strbuf *record)
{
    if (record->cut || !record->length)
        return;
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    const char *failure = log->target == LOGFILE_FILE ? append(log, record) : NULL;
    if (failure) {
        struct strbuf line = {0};
        strbuf_add(&line, "clblame: cannot write ");
        strbuf_add_plain(&line, strbuf_string(&log->path));
        strbuf_printf(&line, " (%s); logging to stderr\n", failure);
        logfile_to_stderr(&line);
        strbuf_free(&line);
        log->target = LOGFILE_STDERR;
    }
    if (log->target == LOGFILE_STDERR)
        logfile_to_stderr(record);
    pthread_setcancelstate(cancel, NULL);
}
