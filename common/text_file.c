#include "common/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static const char *read_all(struct strbuf *content, int descriptor)
{
    char block[4096];
    for (ssize_t count; (count = read(descriptor, block, sizeof block)) != 0;) {
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        if (count > 0)
            strbuf_append(content, block, count);
        if (content->length > TEXT_FILE_LARGEST)
            return "it is larger than 16 MiB";
        if (content->cut)
            return strerror(ENOMEM);
    }
    return NULL;
}

const char *text_file_read_raw(struct strbuf *content, const char *path)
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

/* Leaves out half a surrogate pair, and a last character that is cut off. */
static const char *add_utf16(struct strbuf *text, const char *bytes, size_t size, bool big_endian)
{
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return "it is UTF-16, which this system's iconv cannot read; save it as UTF-8";
    for (int error = 0; size && error != EINVAL;) {
        char block[4096], *end = block;
        size_t room = sizeof block;
        error = iconv(converter, (char **)&bytes, &size, &end, &room) == (size_t)-1 ? errno : 0;
        strbuf_append(text, block, end - block);
        if (error == EILSEQ) {
            bytes += 2;
            size -= 2;
        }
    }
    iconv_close(converter);
    return NULL;
}

/* The length of a terminal's colour code, such as ESC [ 1 ; 32 m, that ends at `end`; else 0. */
static size_t colour_before(const char *start, const char *end)
{
    if (end[-1] != 'm')
        return 0;
    const char *at = end - 1;
    while (at > start && strchr("0123456789;", at[-1]))
        at--;
    return at - start >= 2 && memcmp(at - 2, "\x1b[", 2) == 0 ? (size_t)(end - at) + 2 : 0;
}

/* Takes a byte order mark or colour code off the end of what has been copied, or makes a no-break space a
 * plain one. Looking back also catches one that is only whole once another inside it has gone. */
static char *tidy_end(char *start, char *end)
{
    if (end - start >= 3 && memcmp(end - 3, "\xef\xbb\xbf", 3) == 0)
        return end - 3;
    if (end - start >= 2 && memcmp(end - 2, "\xc2\xa0", 2) == 0) {
        end[-2] = ' ';
        return end - 1;
    }
    return end - colour_before(start, end);
}

/* In place: line ends become \n, and what does not show is tidied away. */
static void normalise(struct strbuf *text)
{
    char *to = text->bytes;
    for (const char *from = to; *from;) {
        if (*from == '\r' || *from == '\x1a') {
            /* A file that was converted to CRLF twice has CR CR LF. */
            size_t run = strspn(from, "\r\x1a"), ends = from[run] == '\n' ? 0 : run;
            to = (char *)memset(to, '\n', ends) + ends;
            from += run;
        } else {
            *to++ = *from++;
            to = tidy_end(text->bytes, to);
        }
    }
    *to = '\0';
    text->length = to - text->bytes;
}

/* UTF-16 has a byte order mark, or else shows by the zero halves of its first two characters. */
static bool is_utf16(const char *bytes, size_t size, bool big_endian)
{
    if (size >= 2 && memcmp(bytes, big_endian ? "\xfe\xff" : "\xff\xfe", 2) == 0)
        return true;
    int high = !big_endian, low = big_endian;
    return size >= 4 && !bytes[high] && !bytes[high + 2] && bytes[low] && bytes[low + 2];
}

const char *text_file_from_bytes(struct text_file *lines, const char *bytes, size_t size)
{
    *lines = (struct text_file){0};
    struct strbuf *content = &lines->content;
    strbuf_add(content, "");
    bool big = is_utf16(bytes, size, true);
    const char *failure = NULL;
    if (big || is_utf16(bytes, size, false))
        failure = add_utf16(content, bytes, size, big);
    else
        strbuf_append(content, bytes, size);
    if (failure || content->cut)
        return failure ? failure : strerror(ENOMEM);
    while (content->length && !content->bytes[content->length - 1])
        content->length--;
    if (strlen(content->bytes) != content->length)
        return "it is not a text file: it has NUL bytes";
    normalise(content);
    return NULL;
}

const char *text_file_open(struct text_file *lines, const char *path)
{
    struct strbuf raw = {0};
    *lines = (struct text_file){0};
    const char *failure = text_file_read_raw(&raw, path);
    if (!failure)
        failure = text_file_from_bytes(lines, strbuf_string(&raw), raw.length);
    strbuf_free(&raw);
    return failure;
}

char *text_file_next(struct text_file *lines)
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

void text_file_close(struct text_file *lines)
{
    strbuf_free(&lines->content);
}
