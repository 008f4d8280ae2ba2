/* A host that makes life hard for a log: it takes descriptors away, reuses them, or limits files.
 * It runs on the mock loader, since PoCL itself needs to write files. */
#include "job.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* A library may park its descriptors at high numbers. The limit is lowered to this, so that the
 * host can reuse nearly all that there are. */
enum { DESCRIPTORS = 1024, SPARE = 16 };

static const char contents[] = "the program's own data\n";

/* Stacks that nobody has seen yet, on pages that nobody has seen: libunwind tests such addresses
 * by writing them into a pipe, whose descriptors it keeps. */
static __attribute__((noinline)) void descend(const struct job *job, int depth)
{
    volatile char padding[8192];
    padding[0] = (char)depth;
    if (depth > 0)
        descend(job, depth - 1);
    job_step(job);
    EXPECT(!CALL(job, clCreateKernel, job->program, "thrice", NULL)); /* @descend */
    padding[1] = padding[0];
}

static void occupy(int descriptor)
{
    char name[32];
    snprintf(name, sizeof name, "own.%d", descriptor);
    int opened = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    EXPECT(opened >= 0 && pwrite(opened, contents, sizeof contents, 0) == sizeof contents);
    EXPECT(unlink(name) == 0);
    if (opened != descriptor)
        EXPECT(dup2(opened, descriptor) == descriptor && close(opened) == 0);
}

/* A read or write moves the offset, and a close or a replacement loses the contents. */
static bool untouched(int descriptor)
{
    char found[2 * sizeof contents];
    return lseek(descriptor, 0, SEEK_CUR) == 0 &&
           pread(descriptor, found, sizeof found, 0) == sizeof contents &&
           memcmp(found, contents, sizeof contents) == 0;
}

static void limit(int resource, rlim_t value)
{
    struct rlimit limits;
    EXPECT(getrlimit(resource, &limits) == 0);
    limits.rlim_cur = value;
    EXPECT(setrlimit(resource, &limits) == 0);
}

/* A few numbers in the middle stay free, or nothing could open a log again. */
static bool spare(int descriptor)
{
    return descriptor >= 300 && descriptor < 300 + SPARE;
}

static int first_reused;

static void say_whether_untouched(void)
{
    for (int descriptor = first_reused; descriptor < DESCRIPTORS; descriptor++)
        if (!spare(descriptor) && !untouched(descriptor))
            host_say("descriptor %d was touched", descriptor);
    host_say("descriptors checked");
}

/* Words: the first descriptor to close and reuse. The check comes after every other exit handler. */
static void reuse_descriptors(char **words)
{
    first_reused = atoi(words[0]);
    limit(RLIMIT_NOFILE, DESCRIPTORS);
    EXPECT(atexit(say_whether_untouched) == 0);
    struct job job = job_open(NULL);
    job_step(&job);
    job_misspell(&job);
    host_settle();
    for (int descriptor = first_reused; descriptor < DESCRIPTORS; descriptor++)
        close(descriptor);
    for (int descriptor = first_reused; descriptor < DESCRIPTORS; descriptor++)
        if (!spare(descriptor))
            occupy(descriptor);
    descend(&job, 6);
    job_close(&job);
}

static void work_and_fail(void)
{
    struct job job = job_open(NULL);
    descend(&job, 2);
    job_close(&job);
    sigset_t pending;
    EXPECT(sigpending(&pending) == 0 && !sigismember(&pending, SIGPIPE) && !sigismember(&pending, SIGXFSZ));
    host_say("survived");
}

/* The program counts on getting the lowest free number back, as daemons do. */
static void close_stderr(char **words)
{
    (void)words;
    close(STDERR_FILENO);
    work_and_fail();
    host_say("next descriptor %d", open("/dev/null", O_WRONLY));
}

static void break_stderr(char **words)
{
    (void)words;
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    EXPECT(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) == STDERR_FILENO && close(ends[0]) == 0);
    work_and_fail();
}

/* Words: the largest file size. A write beyond it raises SIGXFSZ, which ends the process. */
static void limit_file_size(char **words)
{
    signal(SIGXFSZ, SIG_DFL);
    limit(RLIMIT_FSIZE, strtoul(words[0], NULL, 10));
    work_and_fail();
}

static void use_up_descriptors(char **words)
{
    (void)words;
    limit(RLIMIT_NOFILE, STDERR_FILENO + 1);
    work_and_fail();
}

/* Permissions do not stop root, but nobody can create a file in a folder that is gone. */
static void lose_folder(char **words)
{
    (void)words;
    EXPECT(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    work_and_fail();
}

/* Words: where a link with the default log's name points. */
static void plant_link(char **words)
{
    char name[64];
    snprintf(name, sizeof name, "clblame.descriptors.%d.log", (int)getpid());
    EXPECT(symlink(words[0], name) == 0);
    work_and_fail();
}

static void open_umask(char **words)
{
    (void)words;
    umask(0);
    work_and_fail();
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {
        {"reuse", reuse_descriptors},
        {"closed-stderr", close_stderr},
        {"broken-stderr", break_stderr},
        {"file-size", limit_file_size},
        {"no-descriptors", use_up_descriptors},
        {"lost-folder", lose_folder},
        {"link", plant_link},
        {"umask", open_umask},
    };
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
