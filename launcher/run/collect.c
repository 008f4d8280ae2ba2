#include "run/collect.h"

#include "cli/messages.h"
#include "common/path.h"
#include "common/phrase.h"
#include "logs/reader.h"
#include "run/environment.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".jsonl"

/* Finds the paths that a pattern with %e, %p, %h, %r and %% can stand for. */
static void find_matches(glob_t *found, const char *pattern, size_t length)
{
    struct strbuf wildcards = {0};
    for (const char *at = pattern; at < pattern + length; at++) {
        if (at[0] == '%' && at[1] && strchr("ephr%", at[1]))
            strbuf_add(&wildcards, *++at == '%' ? "%" : "*");
        else
            strbuf_printf(&wildcards, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    }
    /* A program's name may start with a dot. */
    if (glob(strbuf_string(&wildcards), GLOB_PERIOD, NULL, found) != 0)
        *found = (glob_t){0};
    strbuf_free(&wildcards);
}

/* Tells a log from all others by its first line too, since a new file often gets the inode of one that the
 * program has just removed. 0 for a file that does not start as a log does. */
static uint64_t identify(const char *path, const struct stat *file)
{
    char start[4096];
    if (!S_ISREG(file->st_mode) || !reader_peek(path, start, sizeof start))
        return 0;
    return hash_mix_string(hash_mix(hash_mix(1, file->st_dev), file->st_ino), start) | 1;
}

/* Logs are appended to, so what they hold now is from earlier runs. */
static void note_sizes(struct collector *collector, const char *pattern)
{
    glob_t found;
    find_matches(&found, pattern, strlen(pattern));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat file;
        uint64_t key = stat(found.gl_pathv[i], &file) == 0 ? identify(found.gl_pathv[i], &file) : 0;
        if (!key)
            continue;
        off_t *size = allocated(malloc(sizeof *size));
        *size = file.st_size;
        allocated(hash_map_add(&collector->sizes, key, size));
    }
    globfree(&found);
}

static bool can_be_read_back(const char *pattern)
{
    struct stat file;
    return !environment_is_stderr(pattern) && (stat(pattern, &file) != 0 || S_ISREG(file.st_mode));
}

/* The library would log to stderr, where the findings cannot be collected. */
static void check_folder(const char *pattern)
{
    glob_t found;
    int length = (int)(path_last_part(pattern) - pattern);
    find_matches(&found, pattern, length);
    if (!found.gl_pathc)
        message_exit("there is no folder %.*s for the JSON log", length, pattern);
    globfree(&found);
}

/* Runs in parallel, as under ctest -j, share one pattern, and know their own records by the header. */
static void choose_tag(struct collector *collector)
{
    strbuf_printf(&collector->tag, "%s%srun %d", options.tag ? options.tag : "", options.tag ? ", " : "",
                  (int)getpid());
    environment_put(option_table[OPTION_ID_tag].variable, allocated(collector->tag.bytes));
}

static void make_temporary(struct collector *collector)
{
    const char *folder;
    for (unsigned choice = 0; (folder = path_temporary(choice)); choice++) {
        strbuf_free(&collector->pattern);
        strbuf_printf(&collector->pattern, "%s/clblame-XXXXXX" SUFFIX, folder);
        int file = strchr(folder, '%') ? -1 : mkstemps(allocated(collector->pattern.bytes), strlen(SUFFIX));
        if (file >= 0) {
            close(file);
            collector->temporary = true;
            return;
        }
    }
    message_exit("cannot make a file in /tmp: %s; set TMPDIR, or name a log with --json=FILE",
                 strerror(errno));
}

void collect_start(struct collector *collector)
{
    if (!options.json) {
        make_temporary(collector);
    } else if (can_be_read_back(options.json)) {
        check_folder(options.json);
        note_sizes(collector, options.json);
        strbuf_add(&collector->pattern, options.json);
        choose_tag(collector);
    }
    if (collector->pattern.length)
        environment_put(option_table[OPTION_ID_json].variable, collector->pattern.bytes);
}

static void read_new_part(struct collector *collector, struct log_set *logs, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    uint64_t key = identify(path, &file);
    /* Wildcards can match other files, such as the text logs. */
    if (!key && strchr(strbuf_string(&collector->pattern), '%'))
        return;
    const off_t *before = hash_map_get(&collector->sizes, key);
    off_t start = before && *before <= file.st_size ? *before : 0;
    if (start == file.st_size)
        return;
    FILE *stream = fopen(path, "re");
    if (stream && fseeko(stream, start, SEEK_SET) == 0)
        reader_read(logs, stream, path);
    else
        message_print("cannot read %s: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
}

/* Not kill with signal 0, which also finds a process that has died and not been waited for. */
static bool is_running(uint64_t pid)
{
    return access(phrase_printf("/proc/%" PRIu64 "/exe", pid).string, F_OK) == 0;
}

void collect_finish(struct collector *collector, struct log_set *logs)
{
    glob_t found;
    const char *pattern = strbuf_string(&collector->pattern);
    logs->tag = collector->temporary ? NULL : strbuf_string(&collector->tag);
    find_matches(&found, pattern, strlen(pattern));
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_new_part(collector, logs, found.gl_pathv[i]);
    globfree(&found);
    if (!collector->temporary)
        return;
    const struct strbuf *pids = &logs->merged.unfinished_pids;
    for (size_t at = 0; at < pids->length; at += sizeof(uint64_t)) {
        uint64_t pid;
        memcpy(&pid, pids->bytes + at, sizeof pid);
        if (is_running(pid)) {
            message_print("process %" PRIu64 " is still running; for its later findings: clblame report %s",
                          pid, pattern);
            return;
        }
    }
    unlink(pattern);
}
