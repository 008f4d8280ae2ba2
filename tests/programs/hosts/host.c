/* Checks, output and variant selection for the test hosts. */
#include "host.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int host_run_variant(const struct variant *variants, size_t count, char **argv)
{
    for (size_t i = 0; argv[1] && i < count; i++) {
        if (strcmp(argv[1], variants[i].name) == 0) {
            variants[i].run(argv + 2);
            return 0;
        }
    }
    fprintf(stderr, "usage: %s VARIANT [WORD...], where VARIANT is one of:\n", argv[0]);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "  %s\n", variants[i].name);
    return 2;
}

void host_say(const char *format, ...)
{
    int saved = errno;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length++] = '\n';
    syscall(SYS_write, STDOUT_FILENO, line, length);
    errno = saved;
}

void host_fail(const char *file, int line, const char *condition)
{
    host_say("%s:%d: expected %s", file, line, condition);
    _exit(1);
}

void *host_open(const char *library, int scope)
{
    void *handle = dlopen(library, RTLD_NOW | scope);
    if (!handle)
        host_fail(__FILE__, __LINE__, dlerror());
    return handle;
}

void *host_symbol(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    if (!symbol)
        host_fail(__FILE__, __LINE__, name);
    return symbol;
}

static int running_threads(void)
{
    glob_t threads;
    EXPECT(glob("/proc/self/task/*/stat", 0, NULL, &threads) == 0);
    int running = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file)
            continue;
        char state = 0;
        running += fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state == 'R';
        fclose(file);
    }
    globfree(&threads);
    return running;
}

void host_settle(void)
{
    /* One look can fall between a thread that hands work on and the thread that takes it. */
    for (int quiet = 0; quiet < 3; usleep(1000))
        quiet = running_threads() <= 1 ? quiet + 1 : 0;
}
