/* What every test host needs apart from OpenCL: checks, output, and the choice of a variant. */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define EXPECT(condition) ((condition) ? (void)0 : host_fail(__FILE__, __LINE__, #condition))

/* A variant gets the words that follow its name on the command line. */
struct variant {
    const char *name;
    void (*run)(char **words);
};

/* Runs the variant that argv[1] names, and returns the exit status. */
int host_run_variant(const struct variant *variants, size_t count, char **argv);

/* Prints a line, unbuffered, so that fork, exec and _exit neither repeat nor lose it. It is no
 * cancellation point and leaves errno alone. */
void host_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

void host_fail(const char *file, int line, const char *condition) __attribute__((noreturn));

/* dlopen and dlsym, for what must be there. */
void *host_open(const char *library, int scope);
void *host_symbol(void *library, const char *name);

/* Returns once every other thread sleeps. A driver's workers still drop references for a while
 * after clFinish has returned, and no fixed delay covers that on a busy machine. */
void host_settle(void);

#endif
