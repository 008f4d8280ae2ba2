#include "source/candidate_files.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "common/options.h"
#include "common/start_folder.h"
#include "source/file_kind.h"
#include "source/opened_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_ENTRIES = 500000, LISTING_BYTES = 8192 };

/* How many levels of folders are searched for each kind of file. */
struct reach {
    int kernels, hosts;
};

static const struct reach beside_module = {2, 0}, beside_frame = {3, 1}, under_source_path = {24, 24};

static struct candidate_file *first, **last = &first;
static struct hash_map by_inode, searched;
static unsigned entries;

static uint64_t identify(const struct stat *status, uint64_t more)
{
    return hash_mix(hash_mix(hash_mix(1, status->st_dev), status->st_ino), more) | 1;
}

static bool is_same_file(const char *path, const struct stat *status)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_ino == status->st_ino && other.st_dev == status->st_dev;
}

static void add_file(const char *path, bool is_used)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    struct candidate_file *file = hash_map_get(&by_inode, identify(&status, 0));
    /* A new file may have the inode of one that was removed. */
    if (!file || !is_same_file(file->path, &status)) {
        size_t size = strlen(path) + 1;
        if (!(file = heap_alloc(sizeof *file + size)))
            return;
        memcpy(file->path, path, size);
        hash_map_put(&by_inode, identify(&status, 0), file);
        *last = file;
        last = &file->next;
    }
    file->is_used |= is_used;
}

static void search_folder(const char *folder, struct reach reach);

static void add_entry(const char *folder, const struct dirent64 *entry, struct reach reach)
{
    enum file_kind kind = file_kind_of(entry->d_name);
    bool is_wanted = kind == FILE_KERNEL || (kind == FILE_HOST && reach.hosts > 0);
    bool may_be_folder = entry->d_type != DT_REG && reach.kernels > 1;
    if (*entry->d_name == '.' || !(is_wanted || may_be_folder))
        return;
    struct strbuf path = {0};
    strbuf_printf(&path, "%s/%s", folder, entry->d_name);
    if (is_wanted)
        add_file(strbuf_string(&path), false);
    if (may_be_folder)
        search_folder(strbuf_string(&path), (struct reach){reach.kernels - 1, reach.hosts - 1});
    strbuf_free(&path);
}

static bool is_first_search(int descriptor, struct reach reach)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    uint64_t key = identify(&status, hash_mix(reach.kernels, reach.hosts));
    return !hash_map_get(&searched, key) && hash_map_put(&searched, key, &searched);
}

/* Not opendir, which needs a malloc that the program may have trampled. */
static void search_folder(const char *folder, struct reach reach)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    char *listing = is_first_search(descriptor, reach) ? heap_alloc(LISTING_BYTES) : NULL;
    for (long length; listing && entries < MOST_ENTRIES &&
                      (length = syscall(SYS_getdents64, descriptor, listing, LISTING_BYTES)) > 0;) {
        for (long at = 0; at < length; entries++) {
            const struct dirent64 *entry = (const struct dirent64 *)(listing + at);
            add_entry(folder, entry, reach);
            at += entry->d_reclen;
        }
    }
    heap_free(listing);
    close(descriptor);
}

static void add_with_neighbours(const char *path, struct reach reach)
{
    struct strbuf folder = {0};
    const char *slash = strrchr(path, '/');
    add_file(path, true);
    strbuf_append(&folder, path, slash ? slash - path : 0);
    search_folder(strbuf_string(&folder), reach);
    strbuf_free(&folder);
}

void candidate_files_add_frame(const char *path)
{
    struct strbuf absolute = {0};
    start_folder_add_path(&absolute, path);
    if (access(strbuf_string(&absolute), R_OK) == 0)
        add_with_neighbours(strbuf_string(&absolute), beside_frame);
    strbuf_free(&absolute);
}

/* Python reads folder/__pycache__/name.cpython-311.pyc in place of folder/name.py. */
static void add_compiled_module(const char *path)
{
    static const char cache[] = "/__pycache__/";
    const char *at = strstr(path, cache);
    if (!at)
        return;
    const char *name = at + strlen(cache);
    struct strbuf source = {0};
    strbuf_printf(&source, "%.*s/%.*s.py", (int)(at - path), path, (int)strcspn(name, "."), name);
    add_with_neighbours(strbuf_string(&source), beside_module);
    strbuf_free(&source);
}

static void add_source_path(void)
{
    static bool added;
    const char *list = options.source_path && !added ? options.source_path : "";
    added = true;
    for (size_t length; *(list += strspn(list, ":")); list += length) {
        struct strbuf name = {0}, path = {0};
        length = strcspn(list, ":");
        strbuf_append(&name, list, length > 1 && list[length - 1] == '/' ? length - 1 : length);
        start_folder_add_path(&path, strbuf_string(&name));
        add_file(strbuf_string(&path), false);
        search_folder(strbuf_string(&path), under_source_path);
        strbuf_free(&name);
        strbuf_free(&path);
    }
}

const struct candidate_file *candidate_files_all(void)
{
    static size_t opened;
    add_source_path();
    for (const char *path; (path = opened_files_next(&opened));) {
        if (file_kind_of(path) == FILE_COMPILED_MODULE)
            add_compiled_module(path);
        else if (strcmp(strrchr(path, '.'), ".py") == 0)
            add_with_neighbours(path, beside_module);
        else
            add_file(path, true);
    }
    return first;
}

bool candidate_files_are_cut(void)
{
    return entries >= MOST_ENTRIES;
}
