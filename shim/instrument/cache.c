/* An entry is a message of three fields: the key, the reply, and a hash of the reply. */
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

static struct phrase hash_of(const char *bytes, size_t length)
{
    return phrase_printf("%016" PRIx64, protocol_hash(bytes, length));
}

static bool read_file(int folder, const char *path, struct strbuf *contents)
{
    int descriptor = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool whole =
        fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && message_read(contents, descriptor);
    close(descriptor);
    return whole;
}

static bool includes_are_unchanged(const struct strbuf *reply)
{
    bool unchanged = true;
    struct protocol_field field;
    for (size_t at = 0; unchanged && message_next(reply, &at, &field);) {
        if (!protocol_is(&field, "read"))
            continue;
        char *path;
        uint64_t then = strtoull(field.value, &path, 10);
        struct strbuf now = {0};
        bool exists = *path && read_file(AT_FDCWD, path + 1, &now);
        unchanged = then == (exists ? protocol_hash(strbuf_string(&now), now.length) : 0);
        strbuf_free(&now);
    }
    return unchanged;
}

static bool unpack(const struct strbuf *entry, const struct strbuf *key, struct strbuf *reply)
{
    struct protocol_field its_key, its_reply, hash;
    size_t at = 0;
    if (!message_next(entry, &at, &its_key) || !message_next(entry, &at, &its_reply) ||
        !message_next(entry, &at, &hash))
        return false;
    if (its_key.length != key->length || memcmp(its_key.value, key->bytes, key->length) != 0 ||
        strcmp(hash.value, hash_of(its_reply.value, its_reply.length).string) != 0)
        return false;
    strbuf_append(reply, its_reply.value, its_reply.length);
    return !reply->cut;
}

bool cache_load(const struct strbuf *key, struct strbuf *reply)
{
    int folder = open_folder();
    if (folder < 0)
        return false;
    struct strbuf entry = {0};
    bool found = read_file(folder, hash_of(key->bytes, key->length).string, &entry) &&
                 unpack(&entry, key, reply) && includes_are_unchanged(reply);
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
    message_add(&entry, "key", key->bytes, key->length);
    message_add(&entry, "reply", reply->bytes, reply->length);
    message_add_string(&entry, "hash", hash_of(reply->bytes, reply->length).string);

    struct phrase name = hash_of(key->bytes, key->length);
    struct phrase temporary = phrase_printf("%s.%d.%u", name.string, (int)getpid(), thread_number());
    int descriptor =
        openat(folder, temporary.string, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0) {
        if (!message_write(&entry, descriptor) ||
            renameat(folder, temporary.string, folder, name.string) != 0)
            unlinkat(folder, temporary.string, 0);
        close(descriptor);
    }
    strbuf_free(&entry);
    prune(folder);
}
