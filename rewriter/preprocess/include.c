#include "rewriter/preprocess/include.h"

#include "common/include_search.h"
#include "rewriter/reply.h"
#include "rewriter/support.h"

#include <stdio.h>
#include <sys/stat.h>

static struct source_file *files;

static void count_source(size_t bytes)
{
    static size_t total;
    total += bytes;
    if (total > (size_t)PROTOCOL_SOURCE_LIMIT_MIB << 20)
        refuse("with what it includes, the source is over the limit of %d MiB", PROTOCOL_SOURCE_LIMIT_MIB);
}

struct source_file *include_text(const char *path, const char *text)
{
    struct source_file *file = allocate(sizeof *file);
    *file = (struct source_file){.path = path, .exists = text != NULL, .next = files};
    if (text) {
        count_source(strlen(text));
        file->tokens = lexer_split(path, text);
    }
    return files = file;
}

static const char *read_text(const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    char *text = NULL;
    size_t length = 0;
    if (stream) {
        if (status.st_size > PROTOCOL_SOURCE_LIMIT_MIB << 20)
            count_source(status.st_size);
        text = allocate(status.st_size + 1);
        length = fread(text, 1, status.st_size, stream);
        fclose(stream);
    }
    PROTOCOL_ADD(&reply, file, .hash = text ? protocol_hash(text, length) : 0, .path = path);
    return text;
}

static struct source_file *known(const char *path)
{
    struct source_file *file = files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    return file;
}

/* Two spellings of one path must share their #pragma once. */
static struct source_file *same_on_disk(const char *path)
{
    struct stat wanted, other;
    for (struct source_file *file = files; file; file = file->next)
        if (file->once && stat(path, &wanted) == 0 && stat(file->path, &other) == 0 &&
            wanted.st_dev == other.st_dev && wanted.st_ino == other.st_ino)
            return file;
    return NULL;
}

/* NULL if the request does not say what is at this path. */
static struct source_file *kept(const struct request *request, const char *path, const char *kept_as)
{
    struct protocol_kept_file record;
    for (size_t at = 0; PROTOCOL_NEXT(request->message, &at, &record);) {
        if (strcmp(record.path, kept_as) != 0)
            continue;
        if (*record.same_as)
            return kept(request, path, record.same_as);
        for (struct source_file *file = files; file; file = file->next)
            if (file->once && file->kept_as == record.path)
                return file;
        struct source_file *file = include_text(format("%s", path), record.exists ? record.text : NULL);
        file->kept_as = record.path;
        return file;
    }
    return NULL;
}

struct lookup {
    const struct request *request;
    struct source_file *file;
};

static bool try_file(void *context, const char *path)
{
    struct source_file *file = known(path);
    if (!file)
        file = kept(((struct lookup *)context)->request, path, path);
    if (!file)
        file = same_on_disk(path);
    if (!file)
        file = include_text(format("%s", path), read_text(path));
    ((struct lookup *)context)->file = file;
    return file->exists;
}

static bool try_header(void *context, const char *name)
{
    struct lookup *lookup = context;
    struct protocol_embedded_header header;
    for (size_t at = 0; PROTOCOL_NEXT(lookup->request->message, &at, &header);) {
        if (strcmp(header.name, name) == 0) {
            lookup->file = known(name) ? known(name) : include_text(header.name, header.text);
            return true;
        }
    }
    return false;
}

struct source_file *include_find(const struct request *request, const char *name, const char *beside)
{
    struct lookup lookup = {request};
    struct include_search search = {request->options, try_file, try_header, &lookup};
    return include_search_find(&search, name, beside) ? lookup.file : NULL;
}
