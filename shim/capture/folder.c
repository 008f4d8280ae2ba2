#include "capture/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_empty(int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    DIR *listing = copy < 0 ? NULL : fdopendir(copy);
    bool empty = listing != NULL;
    for (const struct dirent *entry; empty && (entry = readdir(listing));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    if (listing)
        closedir(listing);
    else if (copy >= 0)
        close(copy);
    return empty;
}

static const char *make_private(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (status.st_uid != geteuid())
        return "the folder belongs to another user";
    if (!is_empty(descriptor))
        return "the folder is not empty, and nothing is ever overwritten; remove it or name a new one "
               "(%p in the name gives each process its own)";
    return (status.st_mode & 0777) == 0700 || fchmod(descriptor, 0700) == 0 ? NULL : strerror(errno);
}

const char *folder_open(struct folder *folder, const char *path)
{
    /* With a slash or a dot behind it, a link would be followed in spite of O_NOFOLLOW. */
    char name[PATH_MAX] = "";
    size_t length = strlen(path);
    while (length > 1 && (path[length - 1] == '/' || (path[length - 1] == '.' && path[length - 2] == '/')))
        length--;
    if (length >= sizeof name)
        return strerror(ENAMETOOLONG);
    strncat(name, path, length);

    if (mkdir(name, 0700) != 0 && errno != EEXIST)
        return errno == ENOENT ? "the folder above it does not exist" : strerror(errno);
    folder->descriptor = open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder->descriptor < 0)
        return errno == ENOTDIR || errno == ELOOP ? "it is a file or a symbolic link, not a folder"
                                                  : strerror(errno);
    const char *failure = make_private(folder->descriptor);
    if (failure)
        folder_close(folder);
    return failure;
}

void folder_close(struct folder *folder)
{
    close(folder->descriptor);
    folder->descriptor = -1;
}

const char *folder_create(const struct folder *folder, struct folder_file *file, const char *name,
                          uint64_t size)
{
    *file = (struct folder_file){-1, name};
    /* Passing this limit would raise a signal that ends the program. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return "a file would be larger than this process may write (ulimit -f)";
    file->descriptor = openat(folder->descriptor, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file->descriptor < 0)
        return errno == EEXIST ? "another process is writing there; %p in the name gives each its own folder"
                               : strerror(errno);
    return ftruncate(file->descriptor, (off_t)size) == 0 ? NULL : strerror(errno);
}

const char *folder_fill(const struct folder_file *file, uint64_t offset, const char *bytes, size_t size)
{
    if (!size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0))
        return NULL;
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return strerror(count ? errno : EIO);
    }
    return NULL;
}

const char *folder_finish(const struct folder *folder, struct folder_file *file, const char *failure)
{
    if (file->descriptor < 0)
        return failure;
    if (close(file->descriptor) != 0 && !failure)
        failure = strerror(errno);
    if (failure)
        unlinkat(folder->descriptor, file->name, 0);
    file->descriptor = -1;
    return failure;
}

const char *folder_write(const struct folder *folder, const char *name, const char *bytes, size_t size)
{
    struct folder_file file;
    const char *failure = folder_create(folder, &file, name, size);
    return folder_finish(folder, &file, failure ? failure : folder_fill(&file, 0, bytes, size));
}
