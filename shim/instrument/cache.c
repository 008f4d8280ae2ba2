/* An entry is the reply, which starts with its version, then the key, and then a hash of the reply. */
#include "instrument/cache.h"

#include "base/thread.h"
#include "common/phrase.h"
#include "instrument/protocol_io.h"
#include "report/log.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20 };

static int open_folder(void)
{
    const char *given = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    bool is_given = given && *given == '/';
    if (!is_given && (!home || *home != '/'))
        return -1;
    struct strbuf path = {0};
    strbuf_printf(&path, "%s%s", is_given ? given : home, is_given ? "" : "/.cache");
    mkdir(strbuf_string(&path), S_IRWXU);
    strbuf_add(&path, "/clblame");
    mkdir(strbuf_string(&path), S_IRWXU);
    int folder = path.cut ? -1 : open(path.bytes, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder >= 0 &&
        (fstat(folder, &status) != 0 || status.st_uid != geteuid() || status.st_mode & (S_IRWXG | S_IRWXO))) {
        log_notice("rewritten source is not cached, because %s is not private to this user", path.bytes);
        close(folder);
        folder = -1;
    }
    strbuf_free(&path);
    return folder;
}

static struct phrase entry_name(const struct strbuf *key)
{
    return phrase_printf("%016" PRIx64, protocol_hash(key->bytes, key->length));
}

static bool read_file(int folder, const char *path, struct strbuf *contents)
{
    int descriptor = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool whole =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && protocol_io_read(contents, descriptor);
    close(descriptor);
    return whole;
}

static bool includes_are_unchanged(const struct strbuf *reply, const char *working_folder)
{
    bool unchanged = true;
    struct protocol_file file;
    for (size_t at = 0; unchanged && PROTOCOL_NEXT(reply, &at, &file);) {
        struct strbuf path = {0}, now = {0};
        strbuf_printf(&path, "%s/%s", *file.path == '/' ? "" : working_folder, file.path);
        bool exists = read_file(AT_FDCWD, strbuf_string(&path), &now);
        strbuf_free(&path);
        unchanged = file.hash == (exists ? protocol_hash(strbuf_string(&now), now.length) : 0);
        strbuf_free(&now);
    }
    return unchanged;
}

static bool unpack(const struct strbuf *entry, const struct strbuf *key, struct strbuf *reply)
{
    unsigned version = protocol_version(entry);
    if (version && version != PROTOCOL_VERSION)
        log_notice(
            "a cached twin is from another version of clblame (format %u, not %u), so it is made again",
            version, PROTOCOL_VERSION);
    uint64_t hash;
    if (version != PROTOCOL_VERSION || entry->length < key->length + sizeof hash)
        return false;
    size_t length = entry->length - key->length - sizeof hash;
    memcpy(&hash, entry->bytes + length + key->length, sizeof hash);
    if (memcmp(entry->bytes + length, key->bytes, key->length) != 0 ||
        hash != protocol_hash(entry->bytes, length))
        return false;
    strbuf_append(reply, entry->bytes, length);
    return !reply->cut;
}

bool cache_load(const struct strbuf *key, const char *working_folder, struct strbuf *reply)
{
    int folder = open_folder();
    if (folder < 0)
        return false;
    struct strbuf entry = {0};
    bool found = read_file(folder, entry_name(key).string, &entry) && unpack(&entry, key, reply) &&
                 includes_are_unchanged(reply, working_folder);
    close(folder);
    strbuf_free(&entry);
    if (!found)
        strbuf_free(reply);
    return found;
}

/* When the entries are too large together, those older than the average go. Closes the folder. */
static void prune(int folder)
{
    DIR *listing = fdopendir(folder);
    if (!listing) {
        close(folder);
        return;
    }
    int64_t bytes = 0, times = 0, count = 0;
    for (int pass = 0; pass == 0 || (pass == 1 && bytes > MOST_BYTES); pass++) {
        rewinddir(listing);
        for (const struct dirent *entry; (entry = readdir(listing));) {
            struct stat status;
            if (strspn(entry->d_name, "0123456789abcdef") != 16 ||
                fstatat(folder, entry->d_name, &status, 0) != 0)
                continue;
            if (pass == 0) {
                bytes += status.st_size;
                times += status.st_mtime;
                count++;
            } else if (status.st_mtime * count <= times) {
                unlinkat(folder, entry->d_name, 0);
            }
        }
    }
    closedir(listing);
}

void cache_store(const struct strbuf *key, const struct strbuf *reply)
{
    int folder = open_folder();
    if (folder < 0)
        return;
    struct strbuf entry = {0};
    uint64_t hash = protocol_hash(reply->bytes, reply->length);
    strbuf_append(&entry, reply->bytes, reply->length);
    strbuf_append(&entry, key->bytes, key->length);
    strbuf_append(&entry, (const char *)&hash, sizeof hash);

    struct phrase name = entry_name(key);
    struct phrase temporary = phrase_printf("%s.%d.%u", name.string, (int)getpid(), thread_number());
    int descriptor =
        openat(folder, temporary.string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0) {
        if (!protocol_io_write(&entry, descriptor) ||
            renameat(folder, temporary.string, folder, name.string) != 0)
            unlinkat(folder, temporary.string, 0);
        close(descriptor);
    }
    strbuf_free(&entry);
    prune(folder);
}
