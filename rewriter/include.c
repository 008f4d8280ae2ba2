/* The search for included files. */
#include "include.h"

#include "common/protocol.h"
#include "support.h"

#include <inttypes.h>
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
    reply("read", "%" PRIu64 " %s", text ? protocol_hash(text, length) : 0, path);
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

static struct source_file *open_path(const char *path)
{
    struct source_file *file = known(path);
    if (!file)
        file = same_on_disk(path);
    if (!file)
        file = include_text(path, read_text(path));
    return file->exists ? file : NULL;
}

static struct source_file *open_embedded(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->header_count; i++)
        if (strcmp(request->headers[i].name, name) == 0)
            return known(name) ? known(name) : include_text(name, request->headers[i].text);
    return NULL;
}

struct source_file *include_find(const struct request *request, const char *name, const char *beside)
{
    if (*name == '/')
        return open_path(name);
    struct source_file *file = NULL;
    const char *slash = beside ? strrchr(beside, '/') : NULL;
    if (slash) {
        const char *path = format("%.*s/%s", (int)(slash - beside), beside, name);
        file = open_embedded(request, path);
        file = file ? file : open_path(path);
    }
    if (!file)
        file = open_embedded(request, name);
    for (size_t i = 0; !file && i < request->folder_count; i++)
        file = open_path(format("%s/%s", request->folders[i], name));
    /* The specification does not ask for the working directory, but drivers look there. */
    return file ? file : open_path(name);
}
