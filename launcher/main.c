#include "cli/help.h"
#include "cli/messages.h"
#include "commands.h"
#include "common/start_folder.h"

#include <errno.h>

/* What is read from logs is kept until exit, on purpose. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

static int dispatch(const struct flags *flags)
{
    if (flags->help) {
        help_print(stdout);
        return 0;
    }
    if (flags->version) {
        puts("clblame " CLBLAME_VERSION);
        return 0;
    }
    if (flags->command == EXPLAIN)
        return command_explain(flags);
    if (!*flags->words) {
        help_print_usage(stderr);
        message_exit("name %s; clblame --help says more", flags->command == RUN ? "a program" : "a JSON log");
    }
    return flags->command == RUN ? command_run(flags) : command_report(flags);
}

int main(int argc, char **argv)
{
    start_folder_note();
    struct flags flags;
    flags_parse(&flags, argv + (argc > 0));
    int status = dispatch(&flags);
    if (status != EXIT_TROUBLE && (fflush(stdout) != 0 || ferror(stdout)))
        message_exit("cannot write to standard output: %s", strerror(errno));
    return status;
}
