/* A host that is linked to OpenCL, and the turns that the life of a process can take. */
#include "job.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHOSEN_STATUS = 7 };

/* For exit handlers and threads. */
static struct job job;

static void plain(char **words)
{
    (void)words;
    job_run(NULL);
}

static void misspell(char **words)
{
    (void)words;
    job = job_open(NULL);
    job_misspell(&job); /* @mistake */
    job_step(&job);
    job_close(&job);
}

static void await_child(pid_t child)
{
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    host_say("child status %d", status);
}

static void fork_idle_child(char **words)
{
    (void)words;
    job = job_open(NULL);
    job_launch(&job, job.kernel);
    MUST(&job, clFinish, job.queue);
    host_settle();
    pid_t child = fork();
    if (child == 0)
        exit(0);
    await_child(child);
    job_step(&job);
    job_close(&job);
}

/* The child makes only a call that needs none of the driver's threads, which it has lost. */
static void fork_calling_child(char **words)
{
    (void)words;
    job = job_open(NULL);
    job_step(&job);
    host_settle();
    pid_t child = fork();
    if (child == 0) {
        job_buffer(&job, CL_MEM_READ_WRITE);
        exit(0);
    }
    await_child(child);
    job_close(&job);
}

static void fork_before_use(char **words)
{
    pid_t child = fork();
    if (child != 0)
        await_child(child);
    plain(words);
}

/* Words: the command that takes this process over. */
static void replace_self(char **words)
{
    misspell(words);
    EXPECT(execv(words[0], words) == 0);
}

static void change_folder(char **words)
{
    job = job_open(NULL);
    EXPECT(chdir(words[0]) == 0);
    job_misspell(&job);
    job_step(&job);
    job_close(&job);
}

static void *step_and_exit(void *unused)
{
    (void)unused;
    job_step(&job);
    exit(CHOSEN_STATUS);
}

static void exit_from_thread(char **words)
{
    (void)words;
    job = job_open(NULL);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, step_and_exit, NULL) == 0);
    pthread_join(thread, NULL);
}

static void step_and_close(void)
{
    job_step(&job);
    job_close(&job);
}

/* Registered before the first OpenCL call, the handler runs after any that this call registers. */
static void call_at_exit(char **words)
{
    (void)words;
    EXPECT(atexit(step_and_close) == 0);
    job = job_open(NULL);
    job_step(&job);
}

static void *outlive_main(void *main_thread)
{
    EXPECT(pthread_join(*(pthread_t *)main_thread, NULL) == 0);
    job_misspell(&job);
    step_and_close();
    return NULL;
}

/* The process ends with its last thread, so a thread that clblame keeps would make it hang. */
static void end_main_thread(char **words)
{
    (void)words;
    static pthread_t main_thread;
    main_thread = pthread_self();
    job = job_open(NULL);
    job_launch(&job, job.kernel);
    pthread_t thread;
    EXPECT(pthread_create(&thread, NULL, outlive_main, &main_thread) == 0);
    pthread_exit(NULL);
}

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

/* As a JVM or a garbage collector does, with a launch in flight that is not to blame. */
static void handle_own_faults(char **words)
{
    (void)words;
    struct sigaction action = {.sa_handler = recover};
    EXPECT(sigaction(SIGSEGV, &action, NULL) == 0);
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    job = job_open(NULL);
    for (volatile int round = 0; round < 3; round++) {
        job_launch(&job, job.kernel);
        if (sigsetjmp(recovery, 1) == 0)
            *page = 1;
        else
            host_say("recovered");
    }
    step_and_close();
}

/* A thread of clblame that left the signal unblocked would receive it and end the process.
 * PoCL's workers do just that, so this variant is for the mock. */
static void wait_for_signal(char **words)
{
    (void)words;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    job = job_open(NULL);
    job_step(&job);
    host_settle();
    EXPECT(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
    EXPECT(kill(getpid(), SIGUSR1) == 0);
    host_settle();
    host_say("signal %s", sigwaitinfo(&set, NULL) == SIGUSR1 ? "received" : "lost");
    job_close(&job);
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {
        {"plain", plain},
        {"misspell", misspell},
        {"fork-idle", fork_idle_child},
        {"fork-call", fork_calling_child},
        {"fork-first", fork_before_use},
        {"exec", replace_self},
        {"chdir", change_folder},
        {"thread-exit", exit_from_thread},
        {"atexit", call_at_exit},
        {"main-exit", end_main_thread},
        {"own-faults", handle_own_faults},
        {"sigwait", wait_for_signal},
    };
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
