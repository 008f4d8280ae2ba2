#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static const char *read_all(struct text *content, int descriptor)
{
    char block[4096];
    for (ssize_t count; (count = read(descriptor, block, sizeof block)) != 0;) {
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        if (count > 0)
            text_append(content, block, count);
        if (content->length > LINES_LARGEST_FILE)
            return "it is larger than 16 MiB";
        if (content->cut)
            return strerror(ENOMEM);
    }
    return NULL;
}

const char *lines_read_file(struct text *content, const char *path)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    /* Non-blocking at first, so that a named pipe with no writer reads as empty. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    const char *failure = descriptor < 0 ? strerror(errno) : NULL;
    if (descriptor >= 0) {
        fcntl(descriptor, F_SETFL, 0);
        failure = read_all(content, descriptor);
        close(descriptor);
    }
    pthread_setcancelstate(cancel, NULL);
    return failure;
}

static void add_utf8(struct text *text, uint32_t point)
{
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char bytes[4] = {(char)(lead[extra] | point >> 6 * extra)};
    for (int i = 1; i <= extra; i++)
        bytes[i] = (char)(0x80 | (point >> 6 * (extra - i) & 0x3f));
    text_append(text, bytes, extra + 1);
}

static void add_utf16(struct text *text, const unsigned char *bytes, size_t size, bool big_endian)
{
    uint32_t high = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit = bytes[i + !big_endian] << 8 | bytes[i + big_endian];
        if (unit >> 10 == 0xd800 >> 10)
            high = (unit & 0x3ff) + 0x40;
        else
            add_utf8(text, unit >> 10 == 0xdc00 >> 10 ? high << 10 | (unit & 0x3ff) : unit);
    }
}

/* In place: line ends become \n, no-break spaces plain ones, and byte order marks go. */
static void normalise(struct text *text)
{
    char *to = text->bytes;
    for (const char *from = to; *from;) {
        if (strncmp(from, "\xef\xbb\xbf", 3) == 0) {
            from += 3;
        } else if (strncmp(from, "\xc2\xa0", 2) == 0) {
            *to++ = ' ';
            from += 2;
        } else if (*from == '\r' || *from == '\x1a') {
            from += strspn(from, "\r\x1a");
            from += *from == '\n';
            *to++ = '\n';
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
    text->length = to - text->bytes;
}

const char *lines_from_bytes(struct lines *lines, const char *bytes, size_t size)
{
    *lines = (struct lines){0};
    struct text *content = &lines->content;
    text_add(content, "");
    bool little = size >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0;
    bool big = size >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0;
    if (little || big)
        add_utf16(content, (const unsigned char *)bytes, size, big);
    else
        text_append(content, bytes, size);
    if (content->cut)
        return strerror(ENOMEM);
    while (content->length && !content->bytes[content->length - 1])
        content->length--;
    if (strlen(content->bytes) != content->length)
        return "it is not a text file";
    normalise(content);
    return NULL;
}

const char *lines_open(struct lines *lines, const char *path)
{
    struct text raw = {0};
    *lines = (struct lines){0};
    const char *failure = lines_read_file(&raw, path);
    if (!failure)
        failure = lines_from_bytes(lines, text_string(&raw), raw.length);
    text_free(&raw);
    return failure;
}

char *lines_next(struct lines *lines)
{
    if (lines->position >= lines->content.length)
        return NULL;
    char *line = lines->content.bytes + lines->position, *end = line + strcspn(line, "\n");
    lines->position += end - line + 1;
    lines->number++;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return line + strspn(line, " \t");
}

void lines_close(struct lines *lines)
{
    text_free(&lines->content);
}
