/* The command's own messages. Control characters in them are spelled out, as they quote file names. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "common/strbuf.h"

/* The exit status for a wrong command line, or a file that is of no use. */
enum { EXIT_TROUBLE = 2 };

/* One line on stderr, after "clblame: ". */
void message_print(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void message_exit(const char *format, ...) PRINTF_LIKE(1);

/* Passes on the result of an allocation; exits if that is NULL. */
void *allocated(void *block);

#endif
