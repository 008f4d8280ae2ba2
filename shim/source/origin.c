#include "source/origin.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"
#include "common/path.h"
#include "common/start_folder.h"
#include "common/text_file.h"
#include "source/candidate_files.h"
#include "source/file_kind.h"
#include "source/text_match.h"
#include "stack/symbols.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* For all the searches of a process together. */
#define MOST_BYTES_READ (UINT64_C(4) << 30)

static struct lock lock;
static struct hash_map known;
static uint64_t bytes_read;

/* Files are read with the lock held, and that is a cancellation point. */
static int begin_search(void)
{
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    lock_take(&lock);
    return cancel;
}

static void end_search(int cancel)
{
    lock_drop(&lock);
    pthread_setcancelstate(cancel, NULL);
}

void origin_note_stack(const struct stack *stack)
{
    struct frames frames;
    symbols_resolve(stack, &frames);
    int cancel = begin_search();
    for (const struct frame *frame = frames.at; frame < frames.at + frames.count; frame++)
        if (frame->file && *frame->file != '<' && strncmp(frame->file, "/usr/include/", 13) != 0)
            candidate_files_add_frame(frame->file);
    end_search(cancel);
}

static struct text_match match_file(const struct wanted_text *wanted, const char *path)
{
    struct text_match match = {0};
    struct strbuf raw = {0};
    struct text_file file = {0};
    if (!text_file_read_raw(&raw, path) &&
        (file_kind_of(path) == FILE_KERNEL || strstr(strbuf_string(&raw), wanted->word)) &&
        !text_file_from_bytes(&file, strbuf_string(&raw), raw.length))
        match = text_match_find(wanted, strbuf_string(&file.content));
    bytes_read += raw.length;
    text_file_close(&file);
    strbuf_free(&raw);
    return match;
}

static const char *keep_path(const char *path)
{
    struct strbuf absolute = {0}, tidy = {0};
    start_folder_add_path(&absolute, path);
    path_add_tidy(&tidy, strbuf_string(&absolute));
    /* After a link to a folder, ".." leads elsewhere. */
    const char *name = strbuf_string(access(strbuf_string(&tidy), F_OK) == 0 ? &tidy : &absolute);
    const char *kept = access(name, F_OK) == 0 ? intern(name) : NULL;
    strbuf_free(&absolute);
    strbuf_free(&tidy);
    return kept;
}

/* The longest match wins, and among equals the file that the program itself has used. */
static struct location search(const struct wanted_text *wanted)
{
    struct location found = {0};
    size_t best = 0;
    for (const struct candidate_file *file = candidate_files_all(); file; file = file->next) {
        if (bytes_read > MOST_BYTES_READ)
            return (struct location){0};
        struct text_match match = match_file(wanted, file->path);
        size_t rank = match.length ? 2 * match.length + file->is_used : 0;
        if (rank && rank >= best)
            found = rank == best || match.is_tied ? (struct location){0}
                                                  : (struct location){file->path, match.line};
        best = rank > best ? rank : best;
    }
    found.file = found.file ? keep_path(found.file) : NULL;
    return found.file ? found : (struct location){0};
}

/* After "#line 40" with no name, the numbers of <source> are no longer those of its lines. */
static bool is_renumbered(const char *source)
{
    for (const char *at = source; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        const char *number = strncmp(at, "line", 4) == 0 ? at + 4 + strspn(at + 4, " \t") : at;
        size_t digits = strspn(number, "0123456789");
        if (digits && number > at && number[digits + strspn(number + digits, " \t")] != '"')
            return true;
    }
    return false;
}

static struct location find_in_source(const char *source, unsigned line, unsigned column)
{
    struct location found = {0};
    struct text_file lines = {0};
    struct wanted_text wanted = {0};
    if (!is_renumbered(source) && !text_file_from_bytes(&lines, source, strlen(source)) &&
        text_match_prepare(&wanted, strbuf_string(&lines.content), line, column))
        found = search(&wanted);
    text_match_free(&wanted);
    text_file_close(&lines);
    return found;
}

struct location origin_find(const char *source, const char *file, unsigned line, unsigned column)
{
    if (strcmp(file, ORIGIN_SOURCE_NAME) != 0) {
        const char *path = *file && *file != '<' ? keep_path(file) : NULL;
        return (struct location){path, path ? line : 0};
    }
    uint64_t key = hash_mix(hash_mix(hash_mix_string(0, source), line), column) | 1;
    int error_number = errno, cancel = begin_search();
    struct location *kept = hash_map_get(&known, key);
    struct location found = kept ? *kept : find_in_source(source, line, column);
    if (!kept && (kept = heap_alloc(sizeof *kept))) {
        *kept = found;
        hash_map_put(&known, key, kept);
    }
    end_search(cancel);
    errno = error_number;
    return found;
}

void origin_add_place(struct strbuf *text, struct location found, const char *file, unsigned line)
{
    if (found.file && strcmp(file, ORIGIN_SOURCE_NAME) == 0)
        strbuf_printf(text, "%s:%u", path_last_part(found.file), found.line);
    else
        strbuf_printf(text, "%s:%u", file, line);
}

bool origin_search_was_cut(void)
{
    int cancel = begin_search();
    bool is_cut = bytes_read > MOST_BYTES_READ || candidate_files_are_cut();
    end_search(cancel);
    return is_cut;
}
