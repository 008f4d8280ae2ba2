#include "base/process.h"

#include "common/text_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 2000 };

atomic_bool process_exiting;

static bool noted, had_stderr;
static struct stat first_stderr;
static pid_t id;

__attribute__((constructor)) void process_note_start(void)
{
    if (noted)
        return;
    int saved = errno;
    noted = true;
    had_stderr = fstat(STDERR_FILENO, &first_stderr) == 0;
    start_folder_note();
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

bool process_has_stderr(void)
{
    struct stat now;
    return had_stderr && fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev &&
           now.st_ino == first_stderr.st_ino;
}

const char *process_read_arguments(struct strbuf *arguments)
{
    return text_file_read_raw(arguments, "/proc/self/cmdline");
}

void process_add_command(struct strbuf *text)
{
    struct strbuf arguments = {0};
    if (process_read_arguments(&arguments) || !arguments.length || arguments.length > LONGEST_COMMAND) {
        strbuf_add(text, " PROGRAM ARGUMENTS...");
        arguments.length = 0;
    }
    STRBUF_EACH (word, &arguments) {
        strbuf_add(text, " ");
        strbuf_add_shell_word(text, word);
    }
    strbuf_free(&arguments);
}
