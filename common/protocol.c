/* A record is stored as its prefix, its numbers, and its strings with a NUL after each. */
#include "common/protocol.h"

struct prefix {
    uint32_t type, bytes; /* those that follow */
};

/* Where a struct has its first and last strings. All in front of the first is numbers. */
#define LAYOUT(name, first, last) \
    {offsetof(struct protocol_##name, first), offsetof(struct protocol_##name, last)},
static const struct layout {
    size_t first, last;
} layouts[] = {PROTOCOL_RECORDS(LAYOUT)};

static const struct protocol_header own_header = {"clblame", PROTOCOL_VERSION};

static const char *string_at(const void *record, size_t offset)
{
    const char *string;
    memcpy(&string, (const char *)record + offset, sizeof string);
    return string ? string : "";
}

void protocol_add(struct strbuf *message, enum protocol_type type, const void *record)
{
    struct layout layout = layouts[type];
    struct prefix prefix = {type, layout.first};
    for (size_t at = layout.first; at <= layout.last; at += sizeof(char *))
        prefix.bytes += strlen(string_at(record, at)) + 1;
    if (!message->length)
        strbuf_append(message, (const char *)&own_header, sizeof own_header);
    strbuf_append(message, (const char *)&prefix, sizeof prefix);
    strbuf_append(message, record, layout.first);
    for (size_t at = layout.first; at <= layout.last; at += sizeof(char *))
        strbuf_append(message, string_at(record, at), strlen(string_at(record, at)) + 1);
}

/* Moves past one record, and gives the bytes after its prefix. NULL if the message ends before it does. */
static const char *take_record(const struct strbuf *message, size_t *at, struct prefix *prefix)
{
    size_t start = (*at ? *at : sizeof own_header) + sizeof *prefix;
    if (start > message->length)
        return NULL;
    memcpy(prefix, message->bytes + start - sizeof *prefix, sizeof *prefix);
    if (prefix->type >= PROTOCOL_TYPE_COUNT || prefix->bytes > message->length - start)
        return NULL;
    *at = start + prefix->bytes;
    return message->bytes + start;
}

/* With no `record`, this only tests that the bytes are one. */
static bool decode(const char *bytes, struct prefix prefix, char *record)
{
    struct layout layout = layouts[prefix.type];
    size_t used = layout.first;
    for (size_t at = layout.first; at <= layout.last; at += sizeof(char *)) {
        const char *end = used < prefix.bytes ? memchr(bytes + used, '\0', prefix.bytes - used) : NULL;
        if (!end)
            return false;
        if (record)
            *(const char **)(record + at) = bytes + used;
        used = end + 1 - bytes;
    }
    if (record)
        memcpy(record, bytes, layout.first);
    return used == prefix.bytes;
}

bool protocol_next(const struct strbuf *message, size_t *at, enum protocol_type type, void *record)
{
    struct prefix prefix;
    for (const char *bytes; (bytes = take_record(message, at, &prefix));)
        if (prefix.type == type)
            return decode(bytes, prefix, record);
    return false;
}

unsigned protocol_version(const struct strbuf *message)
{
    struct protocol_header header;
    if (message->length < sizeof header)
        return 0;
    memcpy(&header, message->bytes, sizeof header);
    return memcmp(header.magic, own_header.magic, sizeof header.magic) == 0 ? header.version : 1;
}

bool protocol_is_whole(const struct strbuf *message)
{
    size_t at = 0;
    struct prefix prefix;
    for (const char *bytes; (bytes = take_record(message, &at, &prefix));)
        if (!decode(bytes, prefix, NULL))
            return false;
    return at == message->length && !message->cut && protocol_version(message) == PROTOCOL_VERSION;
}

/* It takes a word at a time, since a cached build has to hash every included file. */
uint64_t protocol_hash(const char *bytes, size_t length)
{
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash ? hash : 1;
}

const char *protocol_space_name(int64_t space)
{
    static const char *const names[] = {"", "global", "local", "constant", "private", "generic"};
    return names[(uint64_t)space < COUNT_OF(names) ? space : 0];
}

const char *protocol_kind_name(int64_t kind)
{
    static const char *const names[] = {"read",    "write", "read-write", "atomic",
                                        "barrier", "exit",  "use",        "index"};
    return (uint64_t)kind < COUNT_OF(names) ? names[kind] : "";
}
