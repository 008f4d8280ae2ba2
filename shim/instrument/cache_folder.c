#include "instrument/cache_folder.h"

#include "base/thread.h"
#include "common/options.h"
#include "common/phrase.h"
#include "instrument/protocol_io.h"
#include "report/log.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20, PRUNE_EVERY = 4 << 20, SMALLEST_FILE = 4096 };

/* Adds the folder that all programs' caches are in. False if there is none. */
static bool add_base(struct strbuf *path)
{
    const char *given = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (given && *given == '/')
        strbuf_add(path, given);
    else if (home && *home == '/')
        strbuf_printf(path, "%s/.cache", home);
    return path->length;
}

static int open_if_private(const struct strbuf *path, bool create)
{
    if (create)
        mkdir(strbuf_string(path), S_IRWXU);
    int descriptor = path->cut ? -1 : open(path->bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
                           !(status.st_mode & (S_IRWXG | S_IRWXO))))
        return descriptor;
    log_notice("kernel source is not cached, because %s is not private to this user", path->bytes);
    close(descriptor);
    return -1;
}

static int open_folder(const struct cache_folder *folder, bool create)
{
    struct strbuf path = {0};
    if (!options.cache || !add_base(&path))
        return -1;
    if (create)
        mkdir(path.bytes, S_IRWXU);
    strbuf_add(&path, "/clblame");
    int descriptor = open_if_private(&path, create);
    if (descriptor >= 0 && *folder->name) {
        close(descriptor);
        strbuf_printf(&path, "/%s", folder->name);
        descriptor = open_if_private(&path, create);
    }
    strbuf_free(&path);
    return descriptor;
}

static struct phrase entry_name(const struct strbuf *key)
{
    return phrase_printf("%016" PRIx64, protocol_hash(key->bytes, key->length));
}

void cache_folder_add_path(struct strbuf *text, const struct cache_folder *folder, const struct strbuf *key)
{
    add_base(text);
    strbuf_printf(text, "/clblame/%s%s%s", folder->name, *folder->name ? "/" : "", entry_name(key).string);
}

bool cache_folder_read(const struct cache_folder *folder, const struct strbuf *key, struct strbuf *entry)
{
    int descriptor = open_folder(folder, false);
    if (descriptor < 0)
        return false;
    bool found = protocol_io_read_file(entry, descriptor, entry_name(key).string);
    if (found)
        utimensat(descriptor, entry_name(key).string, NULL, 0);
    close(descriptor);
    return found;
}

/* When the entries are too large together, those older than the average go. Returns whether they were. */
static bool remove_older_half(DIR *listing)
{
    int64_t bytes = 0, times = 0, count = 0, removed = 0;
    for (int pass = 0; pass == 0 || (pass == 1 && bytes > MOST_BYTES); pass++) {
        rewinddir(listing);
        for (const struct dirent *entry; (entry = readdir(listing));) {
            struct stat status;
            if (strspn(entry->d_name, "0123456789abcdef") != 16 ||
                fstatat(dirfd(listing), entry->d_name, &status, 0) != 0)
                continue;
            if (pass == 0) {
                bytes += status.st_size > SMALLEST_FILE ? status.st_size : SMALLEST_FILE;
                times += status.st_mtime;
                count++;
            } else if (status.st_mtime * count <= times) {
                removed += unlinkat(dirfd(listing), entry->d_name, 0) == 0;
            }
        }
    }
    return removed;
}

/* Closes the descriptor. */
static void prune(int descriptor)
{
    DIR *listing = fdopendir(descriptor);
    if (!listing) {
        close(descriptor);
        return;
    }
    while (remove_older_half(listing))
        continue;
    closedir(listing);
}

void cache_folder_write(struct cache_folder *folder, const struct strbuf *key, const struct strbuf *entry)
{
    int descriptor = open_folder(folder, true);
    if (descriptor < 0)
        return;
    struct phrase name = entry_name(key);
    struct phrase temporary = phrase_printf("%s.%d.%u", name.string, (int)getpid(), thread_number());
    int file =
        openat(descriptor, temporary.string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) {
        if (!protocol_io_write(entry, file) ||
            renameat(descriptor, temporary.string, descriptor, name.string) != 0)
            unlinkat(descriptor, temporary.string, 0);
        close(file);
    }
    /* Listing a full folder takes far longer than writing an entry. */
    uint64_t bytes = entry->length + SMALLEST_FILE, before = atomic_fetch_add(&folder->written, bytes);
    if (!before || before / PRUNE_EVERY != (before + bytes) / PRUNE_EVERY)
        prune(descriptor);
    else
        close(descriptor);
}
