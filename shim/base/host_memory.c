#include "base/host_memory.h"

#include "common/clock.h"
#include "common/hash_map.h"
#include "common/lock.h"
#include "common/text_file.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
    FREE_READINGS = 32,  /* of the mappings, before the rate limit starts */
    READING_SHARE = 200, /* then they take at most one part in this many of the time */
};

/* Sandboxes may forbid process_vm_readv. The kernel reads a signal mask before it rejects a bad
 * `how`, which tells a readable address from one that is not. */
static bool is_readable(uintptr_t address)
{
    return address >= SMALLEST_PAGE &&
           syscall(SYS_rt_sigprocmask, -1, address & ~(uintptr_t)7, NULL, (size_t)(_NSIG / 8)) != 0 &&
           errno != EFAULT;
}

/* Not memcpy: a host's AddressSanitizer would object to reads that the page tables allow. */
__attribute__((no_sanitize("address", "thread"))) static void copy(void *into, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)into)[i] = ((const volatile char *)from)[i];
}

bool host_memory_read(void *into, const void *from, size_t size)
{
    uintptr_t start = (uintptr_t)from;
    if (start + size < start)
        return false;
    for (uintptr_t at = start; at < start + size; at = (at | (SMALLEST_PAGE - 1)) + 1)
        if (!is_readable(at))
            return false;
    copy(into, from, size);
    return true;
}

__attribute__((no_sanitize("address", "thread"))) static uint32_t hash_bytes(const char *from, size_t size)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) any_word;
    /* Four at once, since each step has to wait for the one before. */
    uint64_t a = 0, b = 0, c = 0, d = 0, rest[4] = {0};
    for (; size >= sizeof rest; from += sizeof rest, size -= sizeof rest) {
        const volatile any_word *words = (const any_word *)from;
        a = hash_mix(a, words[0]);
        b = hash_mix(b, words[1]);
        c = hash_mix(c, words[2]);
        d = hash_mix(d, words[3]);
    }
    copy(rest, from, size);
    uint64_t hash = 0;
    const uint64_t parts[] = {a, b, c, d, rest[0], rest[1], rest[2], rest[3]};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_mix(hash, parts[i]);
    return hash >> 32;
}

bool host_memory_hash(const void *from, size_t size, uintptr_t *readable_page, uint32_t *hash)
{
    uintptr_t start = (uintptr_t)from;
    for (uintptr_t page = start & -(uintptr_t)SMALLEST_PAGE; page < start + size; page += SMALLEST_PAGE) {
        if ((!page || page != *readable_page) && !is_readable(page))
            return false;
        *readable_page = page;
    }
    *hash = hash_bytes(from, size);
    return true;
}

bool host_memory_peek(void *into, const void *from, size_t size)
{
    if ((uintptr_t)from < SMALLEST_PAGE || (uint64_t)(uintptr_t)from >> 47 ||
        (uintptr_t)from % SMALLEST_PAGE + size > SMALLEST_PAGE)
        return host_memory_read(into, from, size);
    memcpy(into, from, size);
    return true;
}

bool host_memory_read_string(struct strbuf *text, const char *from, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        uintptr_t at = (uintptr_t)from + i;
        if ((i == 0 || at % SMALLEST_PAGE == 0) && !is_readable(at))
            return false;
        if (!from[i])
            break;
        strbuf_append(text, from + i, 1);
    }
    return true;
}

bool host_memory_each_mapping(bool (*visit)(const struct mapping *, void *), void *closure)
{
    struct strbuf maps = {0};
    bool read = !text_file_read_raw(&maps, "/proc/thread-self/maps") && maps.length;
    char *rest = read ? maps.bytes : NULL;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        struct mapping mapping = {.start = strtoull(line, &line, 16)};
        mapping.end = strtoull(line + 1, &line, 16);
        mapping.readable = line[1] == 'r';
        mapping.writable = line[2] == 'w';
        mapping.path = line + strcspn(line, "/");
        if (!visit(&mapping, closure))
            break;
    }
    strbuf_free(&maps);
    return read;
}

struct span {
    uintptr_t start, end;
    bool readable, writable, file;
};

static struct lock lock;
static struct strbuf spans; /* an array of struct span */
static uint64_t readings, next_reading;

static bool keep_span(const struct mapping *mapping, void *unused)
{
    (void)unused;
    struct span span = {mapping->start, mapping->end, mapping->readable, mapping->writable, *mapping->path};
    strbuf_append(&spans, (const char *)&span, sizeof span);
    return true;
}

static bool read_spans(void)
{
    uint64_t began = clock_now();
    strbuf_free(&spans);
    bool read = host_memory_each_mapping(keep_span, NULL) && !spans.cut;
    next_reading = ++readings < FREE_READINGS ? 0 : began + (clock_now() - began) * READING_SHARE;
    return read;
}

static enum host_memory_fault judge(uintptr_t start, size_t size, bool write, size_t *offset)
{
    const struct span *span = (const struct span *)strbuf_string(&spans);
    const struct span *end = span + spans.length / sizeof *span;
    for (size_t count = end - span; count > 1; count -= count / 2)
        if (span[count / 2].start <= start)
            span += count / 2;
    for (*offset = 0; *offset < size; *offset = span++->end - start) {
        if (span == end || start + *offset < span->start || start + *offset >= span->end)
            return HOST_MEMORY_UNMAPPED;
        if (!(write ? span->writable : span->readable))
            return span->file ? HOST_MEMORY_CONSTANT : HOST_MEMORY_PROTECTED;
    }
    return HOST_MEMORY_FINE;
}

/* MS_ASYNC does nothing on Linux except fail on a hole. */
bool host_memory_has_hole(uintptr_t start, size_t size)
{
    uintptr_t page = start & -(uintptr_t)getpagesize();
    return syscall(SYS_msync, page, start - page + size, MS_ASYNC) != 0 && errno == ENOMEM;
}

enum host_memory_fault host_memory_check(const void *start, size_t size, bool write, bool fresh,
                                         size_t *offset)
{
    uintptr_t address = (uintptr_t)start;
    fresh = fresh || host_memory_has_hole(address, size);
    enum host_memory_fault fault = HOST_MEMORY_FINE;
    lock_take(&lock);
    if (fresh || clock_now() >= next_reading || judge(address, size, write, offset) != HOST_MEMORY_FINE)
        fault = read_spans() ? judge(address, size, write, offset) : HOST_MEMORY_FINE;
    lock_drop(&lock);
    return fault;
}
