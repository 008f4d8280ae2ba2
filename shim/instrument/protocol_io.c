#include "instrument/protocol_io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

bool protocol_io_read(struct strbuf *message, int descriptor)
{
    char block[16384];
    for (off_t at = 0;;) {
        ssize_t length = pread(descriptor, block, sizeof block, at);
        if (length == 0 || (length < 0 && errno != EINTR) || message->cut)
            return length == 0 && !message->cut;
        if (length > 0) {
            strbuf_append(message, block, length);
            at += length;
        }
    }
}

bool protocol_io_read_file(struct strbuf *message, int folder, const char *path)
{
    int descriptor = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool whole =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && protocol_io_read(message, descriptor);
    close(descriptor);
    return whole;
}

bool protocol_io_write(const struct strbuf *message, int descriptor)
{
    /* Passing the limit would end the program with SIGXFSZ. */
    struct rlimit limit;
    if (message->cut || (getrlimit(RLIMIT_FSIZE, &limit) == 0 && message->length > limit.rlim_cur))
        return false;
    for (size_t at = 0; at < message->length;) {
        ssize_t length = pwrite(descriptor, message->bytes + at, message->length - at, (off_t)at);
        if (length <= 0 && errno != EINTR)
            return false;
        at += length > 0 ? length : 0;
    }
    return true;
}
