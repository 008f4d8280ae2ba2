#include "base/process.h"

#include "base/lines.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 2000 };

atomic_bool process_exiting;

static bool noted, had_stderr;
static struct stat first_stderr;
static char first_folder[PATH_MAX];
static pid_t id;

__attribute__((constructor)) void process_note_origin(void)
{
    if (noted)
        return;
    int saved = errno;
    noted = true;
    had_stderr = fstat(STDERR_FILENO, &first_stderr) == 0;
    if (!getcwd(first_folder, sizeof first_folder))
        first_folder[0] = '\0';
    errno = saved;
}

pid_t process_id(void)
{
    return id;
}

void process_note_id(void)
{
    id = getpid();
}

const char *process_name(void)
{
    return *program_invocation_short_name ? program_invocation_short_name : "program";
}

void process_add_path(struct text *text, const char *path)
{
    if (path[0] != '/' && first_folder[0])
        text_printf(text, "%s%s", first_folder, first_folder[1] ? "/" : "");
    text_add(text, path);
}

bool process_has_stderr(void)
{
    struct stat now;
    return had_stderr && fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

const char *process_read_arguments(struct text *arguments)
{
    return lines_read_file(arguments, "/proc/self/cmdline");
}

void process_add_command(struct text *text)
{
    struct text arguments = {0};
    if (process_read_arguments(&arguments) || !arguments.length || arguments.length > LONGEST_COMMAND) {
        text_add(text, " PROGRAM ARGUMENTS...");
        arguments.length = 0;
    }
    TEXT_EACH_LINE (word, &arguments) {
        text_add(text, " ");
        text_add_shell_word(text, word);
    }
    text_free(&arguments);
}
