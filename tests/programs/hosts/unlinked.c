/* A host that is not linked to OpenCL: the ways of reaching it at run time, and of not reaching it. */
#include "job.h"

#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>

static void by_handle(char **words)
{
    job_run(host_open(words[0], RTLD_LOCAL));
}

static void by_default_scope(char **words)
{
    EXPECT(!dlsym(RTLD_DEFAULT, "clGetPlatformIDs"));
    host_open(words[0], RTLD_GLOBAL);
    job_run(RTLD_DEFAULT);
}

/* Words: pairs of a library and a function of it. Every library is loaded before any runs. */
static void by_plugins(char **words)
{
    for (char **pair = words; *pair; pair += 2)
        host_open(pair[0], RTLD_LOCAL);
    for (char **pair = words; *pair; pair += 2)
        ((void (*)(void))host_symbol(host_open(pair[0], RTLD_LOCAL), pair[1]))();
}

/* The pointer is fetched from both loaders before either is used, so "the last one asked" is wrong. */
static void by_two_loaders(char **words)
{
    struct job jobs[2];
    __typeof__(&clFinish) finish[2];
    for (int i = 0; i < 2; i++) {
        jobs[i] = job_open(host_open(words[i], RTLD_LOCAL));
        finish[i] = JOB_FUNCTION(&jobs[i], clFinish);
    }
    for (int i = 0; i < 2; i++) {
        job_step(&jobs[i]);
        host_say("call clFinish");
        EXPECT(finish[i](jobs[i].queue) == CL_SUCCESS);
    }
    for (int i = 0; i < 2; i++)
        job_close(&jobs[i]);
}

/* Words: loaders, each closed before the next is opened, perhaps at the same address. */
static void reload(char **words)
{
    for (; *words; words++) {
        void *loader = host_open(*words, RTLD_LOCAL);
        job_run(loader);
        EXPECT(dlclose(loader) == 0);
    }
}

static void say_lookup(const char *where, void *scope, const char *name)
{
    dlerror();
    bool found = dlsym(scope, name) != NULL;
    host_say("%s %s: %s, %s", where, name, found ? "found" : "absent", dlerror() ? "error" : "no error");
}

/* Words: a library, then the names to look for. */
static void look_up(char **words)
{
    void *library = host_open(words[0], RTLD_LOCAL);
    for (char **name = words + 1; *name; name++) {
        say_lookup("default", RTLD_DEFAULT, *name);
        say_lookup("next", RTLD_NEXT, *name);
        say_lookup("program", host_open(NULL, RTLD_LOCAL), *name);
        say_lookup("library", library, *name);
    }
}

/* Words: a build of chain.c that depends on another, and a loader to use first, if any. */
static void ask_chain(char **words)
{
    if (words[1])
        job_run(host_open(words[1], RTLD_LOCAL));
    int (*ask)(void *) = (int (*)(void *))host_symbol(host_open(words[0], RTLD_LOCAL), "chain_ask");
    host_say("default %d, next %d", ask(RTLD_DEFAULT), ask(RTLD_NEXT));
}

static int entries_in(const char *path)
{
    DIR *folder = opendir(path);
    EXPECT(folder);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

/* Prints what a library could have changed in this process. Words: libraries to load but not call. */
static void stay_idle(char **words)
{
    for (; *words; words++)
        host_symbol(host_open(*words, RTLD_LOCAL), "clGetPlatformIDs");
    host_say("threads %d", entries_in("/proc/self/task"));
    host_say("descriptors %d", entries_in("/proc/self/fd"));
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL)
            host_say("signal %d is %s", number, action.sa_handler == SIG_IGN ? "ignored" : "handled");
        if (sigismember(&blocked, number) == 1)
            host_say("signal %d is blocked", number);
    }
    stack_t stack;
    EXPECT(sigaltstack(NULL, &stack) == 0);
    host_say("signal stack %s", stack.ss_flags & SS_DISABLE ? "off" : "on");
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {
        {"handle", by_handle},   {"default-scope", by_default_scope},
        {"plugins", by_plugins}, {"two-loaders", by_two_loaders},
        {"reload", reload},      {"look-up", look_up},
        {"chain", ask_chain},    {"idle", stay_idle},
    };
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
