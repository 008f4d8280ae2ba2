/* clblame report: finds the logs that the command line names, and shows them as one. */
#include "cli/messages.h"
#include "commands.h"
#include "logs/reader.h"
#include "output/sarif.h"
#include "output/suppressions.h"
#include "output/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static struct log_set logs;

/* A log that is named twice, or by two names, counts once. */
static bool is_new(const struct stat *file)
{
    static struct hash_map seen;
    uint64_t key = hash_mix(hash_mix(1, file->st_dev), file->st_ino) | 1;
    return !hash_map_get(&seen, key) && allocated(hash_map_add(&seen, key, &seen));
}

static bool read_file(const char *name)
{
    struct stat file;
    FILE *stream = fopen(name, "re");
    if (!stream) {
        message_print("cannot read %s: %s", name, strerror(errno));
        return false;
    }
    bool known = fstat(fileno(stream), &file) == 0 && !is_new(&file);
    bool good = known || reader_read(&logs, stream, name);
    fclose(stream);
    return good;
}

static int is_log_name(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return dot && (strcmp(dot, ".jsonl") == 0 || strcmp(dot, ".json") == 0);
}

static bool read_folder(const char *name)
{
    struct dirent **entries;
    int count = scandir(name, &entries, is_log_name, versionsort);
    if (count < 0) {
        message_print("cannot read %s: %s", name, strerror(errno));
        return false;
    }
    if (count == 0)
        message_print("%s has no file whose name ends in .jsonl or .json", name);
    bool good = count > 0;
    for (int i = 0; i < count; i++) {
        struct strbuf path = {0};
        strbuf_printf(&path, "%s/%s", name, entries[i]->d_name);
        good &= read_file(strbuf_string(&path));
        strbuf_free(&path);
        free(entries[i]);
    }
    free(entries);
    return good;
}

static bool read_named(const char *name)
{
    struct stat file;
    if (strcmp(name, "-") == 0)
        return reader_read(&logs, stdin, "standard input");
    return stat(name, &file) == 0 && S_ISDIR(file.st_mode) ? read_folder(name) : read_file(name);
}

int command_report(const struct flags *flags)
{
    if (flags->sarif)
        sarif_check_target(flags->sarif);
    logs.merged.require_checked = flags->require_checked;
    bool good = true;
    for (char **name = flags->words; *name; name++)
        good &= read_named(*name);
    /* "0 errors" would pass for a clean run. */
    if (!logs.merged.processes && good)
        message_print("there is no record of a process in %s",
                      flags->words[1] ? "these logs" : flags->words[0]);
    if (!logs.merged.processes)
        return EXIT_TROUBLE;

    struct merged_findings *merged = &logs.merged;
    merged_findings_finish(merged);
    /* A log does not say whether it was a signal that ended it. */
    merged->had_signal |= merged->unfinished > 0;
    if (flags->sarif)
        good &= sarif_write(flags->sarif, merged, flags->source_root);
    if (flags->gen_suppressions)
        suppressions_print(stdout, merged);
    else if (!flags->sarif || strcmp(flags->sarif, "-") != 0)
        terminal_print(stdout, merged, flags->quiet ? TERMINAL_TROUBLE_ONLY : TERMINAL_FULL, flags->color);

    struct options given = {0};
    if (flags->exitcode)
        options_parse(&option_table[OPTION_ID_exitcode], flags->exitcode, &given);
    fflush(stdout);
    int status = merged->by_severity[SEVERITY_ERROR] ? (int)given.exitcode : 0;
    if (flags->require_checked && !merged_findings_meet_requirement(merged))
        status = coverage_exit_status(given.exitcode);
    return good ? status : EXIT_TROUBLE;
}
