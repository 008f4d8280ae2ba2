/* An entry is the reply, which starts with its version, then the key, and then a hash of the reply. */
#include "instrument/cache.h"

#include "instrument/cache_folder.h"
#include "instrument/protocol_io.h"
#include "report/log.h"

#include <fcntl.h>

static struct cache_folder folder = {""};

static bool includes_are_unchanged(const struct strbuf *reply, const char *working_folder)
{
    bool unchanged = true;
    struct protocol_file file;
    for (size_t at = 0; unchanged && PROTOCOL_NEXT(reply, &at, &file);) {
        struct strbuf path = {0}, now = {0};
        strbuf_printf(&path, "%s/%s", *file.path == '/' ? "" : working_folder, file.path);
        bool exists = protocol_io_read_file(&now, AT_FDCWD, strbuf_string(&path));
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
    struct strbuf entry = {0};
    bool found = cache_folder_read(&folder, key, &entry) && unpack(&entry, key, reply) &&
                 includes_are_unchanged(reply, working_folder);
    strbuf_free(&entry);
    if (!found)
        strbuf_free(reply);
    return found;
}

void cache_store(const struct strbuf *key, const struct strbuf *reply)
{
    struct strbuf entry = {0};
    uint64_t hash = protocol_hash(reply->bytes, reply->length);
    strbuf_append(&entry, reply->bytes, reply->length);
    strbuf_append(&entry, key->bytes, key->length);
    strbuf_append(&entry, (const char *)&hash, sizeof hash);
    cache_folder_write(&folder, key, &entry);
    strbuf_free(&entry);
}
