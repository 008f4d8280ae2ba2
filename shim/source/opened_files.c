#include "source/opened_files.h"

#include "common/hash_map.h"
#include "source/file_kind.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A signal handler's stack may have no room for PATH_MAX. */
enum { MOST_FILES = 16384, MOST_BYTES = 1 << 20, LONGEST_PATH = 1024 };

static _Atomic uint64_t seen[2 * MOST_FILES];
static const char *_Atomic paths[MOST_FILES];
static char bytes[MOST_BYTES];
static atomic_size_t path_count, byte_count;

static bool is_new(const char *path)
{
    uint64_t key = hash_mix_string(0, path) | 1;
    for (size_t at = key >> 1; path_count < MOST_FILES && byte_count < MOST_BYTES; at++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&seen[at % (sizeof seen / sizeof *seen)], &held, key))
            return true;
        if (held == key)
            break;
    }
    return false;
}

static void note_path(const char *absolute_path)
{
    if (file_kind_of(absolute_path) == FILE_OTHER || !is_new(absolute_path))
        return;
    size_t size = strlen(absolute_path) + 1, start = atomic_fetch_add(&byte_count, size);
    size_t index = start + size <= MOST_BYTES ? path_count++ : MOST_FILES;
    if (index < MOST_FILES)
        paths[index] = memcpy(bytes + start, absolute_path, size);
}

/* The kernel knows the whole path, whatever the working folder was. */
__attribute__((noinline)) static void note_link(unsigned descriptor)
{
    static const char folder[] = "/proc/self/fd/";
    char link[32] = "", path[LONGEST_PATH], *start = link + sizeof link - 1;
    do
        *--start = (char)('0' + descriptor % 10);
    while (descriptor /= 10);
    start = memcpy(start - (sizeof folder - 1), folder, sizeof folder - 1);
    int error_number = errno;
    ssize_t length = readlink(start, path, sizeof path);
    errno = error_number;
    if (length > 0 && length < LONGEST_PATH) {
        path[length] = '\0';
        note_path(path);
    }
}

void opened_files_note_descriptor(int descriptor, const char *name)
{
    if (descriptor >= 0 && file_kind_of(name) != FILE_OTHER)
        note_link(descriptor);
}

const char *opened_files_next(size_t *at)
{
    const char *path = *at < MOST_FILES ? paths[*at] : NULL;
    *at += path != NULL;
    return path;
}
