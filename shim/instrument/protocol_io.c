#include "instrument/protocol_io.h"

#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

void message_add(struct strbuf *message, const char *tag, const char *bytes, size_t length)
{
    strbuf_printf(message, "%s %zu\n", tag, length);
    strbuf_append(message, bytes, length);
    strbuf_append(message, "", 1);
}

void message_add_string(struct strbuf *message, const char *tag, const char *string)
{
    message_add(message, tag, string, strlen(string));
}

bool message_next(const struct strbuf *message, size_t *at, struct protocol_field *field)
{
    if (*at >= message->length)
        return false;
    char *next = message->bytes + *at;
    bool found = protocol_next(&next, message->bytes + message->length, field);
    *at = next - message->bytes;
    return found;
}

const char *message_find(const struct strbuf *message, const char *tag)
{
    struct protocol_field field;
    for (size_t at = 0; message_next(message, &at, &field);)
        if (protocol_is(&field, tag))
            return field.value;
    return NULL;
}

bool message_read(struct strbuf *message, int descriptor)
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

bool message_write(const struct strbuf *message, int descriptor)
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
