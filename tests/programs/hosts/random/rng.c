/* The sequence's random numbers, fenced arguments and output. */
#include "sequence.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* More than any one call takes. */
enum { FENCES = 16 };

static uint64_t state;

void seed_rng(unsigned long seed)
{
    state = seed;
}

unsigned draw(size_t choices)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((state >> 33) % choices);
}

bool rarely(void)
{
    return draw(12) == 0;
}

void *fenced(const void *bytes, size_t size)
{
    static char *ends[FENCES];
    static unsigned next;
    char **end = &ends[next++ % FENCES];
    if (!*end) {
        size_t page = (size_t)sysconf(_SC_PAGESIZE);
        char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        EXPECT(start != MAP_FAILED && mprotect(start + page, page, PROT_NONE) == 0);
        *end = start + page;
    }
    return memcpy(*end - size, bytes, size);
}

cl_int report(const char *call, cl_int code)
{
    if (sequence.forgiving)
        host_say("%s %d errno %d", call, code, errno);
    else
        host_say("%s %d", call, code);
    errno = draw(2) ? 0 : ENOTTY;
    return code;
}

void report_bytes(const void *bytes, size_t size)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
    host_say("  bytes %08x", hash);
}
