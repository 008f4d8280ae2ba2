/* clblame PROGRAM: runs it with the library preloaded, and then shows what all its processes logged. */
#include "cli/messages.h"
#include "commands.h"
#include "output/sarif.h"
#include "output/suppressions.h"
#include "output/terminal.h"
#include "run/child.h"
#include "run/collect.h"
#include "run/environment.h"
#include "run/no_calls_hint.h"
#include "run/preload.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in a shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static int explain_failure(const char *program, int error)
{
    if (error == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        message_print("cannot run %s: it is not in PATH; did you mean ./%s?", program, program);
    else
        message_print("cannot run %s: %s", program, strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

static enum terminal_detail choose_detail(const struct flags *flags)
{
    return flags->quiet                         ? TERMINAL_TROUBLE_ONLY
           : environment_is_stderr(options.log) ? TERMINAL_TOTALS_ONLY
                                                : TERMINAL_SHORT_NOTES;
}

/* Returns the exit status for a program that succeeded. */
static int show_findings(const struct flags *flags, struct merged_findings *merged, int status)
{
    merged_findings_finish(merged);
    merged->had_signal |= WIFSIGNALED(status);
    if (merged->processes)
        terminal_print(stderr, merged, choose_detail(flags), flags->color);
    else if (!flags->quiet)
        no_calls_hint_print(flags->words[0], status != 0);
    if (flags->gen_suppressions)
        suppressions_print(stderr, merged);
    if (flags->sarif && !sarif_write(flags->sarif, merged, flags->source_root))
        return EXIT_TROUBLE;
    if (options.require_checked && !merged_findings_meet_requirement(merged))
        return coverage_exit_status(options.exitcode);
    /* The library sets its own process's status, but a script or test runner may not pass that on. */
    return merged->by_severity[SEVERITY_ERROR] ? (int)options.exitcode : 0;
}

int command_run(const struct flags *flags)
{
    static struct collector collector;
    static struct log_set logs;
    if (flags->sarif)
        sarif_check_target(flags->sarif);
    environment_set(flags);
    preload_set();
    child_hold_signals();
    collect_start(&collector);
    if (flags->sarif && !collector.pattern.length)
        message_exit("--sarif needs the JSON log to be a file, which %s is not", options.json);
    if (flags->gen_suppressions && !collector.pattern.length)
        message_exit("--gen-suppressions needs the JSON log to be a file, which %s is not", options.json);

    logs.merged.require_checked = options.require_checked;
    if (collector.pattern.length)
        environment_put(OPTIONS_SHOWN_BY_LAUNCHER, "1");
    if (options.require_checked && collector.pattern.length)
        environment_put(COVERAGE_JUDGED_BY_LAUNCHER, "1");

    int status = 0, error = child_run(flags->words, &status);
    collect_finish(&collector, &logs);
    if (error)
        return explain_failure(flags->words[0], error);
    int findings_status = collector.pattern.length ? show_findings(flags, &logs.merged, status) : 0;
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status) ? WEXITSTATUS(status) : findings_status;
    /* A shell keeps quiet about two signals, but totals must not be the last word on such a run. */
    if ((WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE) || logs.merged.processes)
        message_print("%s was ended by signal %d (%s)%s", flags->words[0], WTERMSIG(status),
                      strsignal(WTERMSIG(status)), WCOREDUMP(status) ? ", and dumped core" : "");
    child_die_of(WTERMSIG(status));
}
