/* A signal handler calls exit while its thread is inside clblame: as it writes to the log, or wherever a
 * timer finds it in a loop of launches. */
#include "probe.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupt_next_write;

/* The program exports it, so clblame's writes come here. */
ssize_t write(int descriptor, const void *bytes, size_t size)
{
    ssize_t written = syscall(SYS_write, descriptor, bytes, size);
    if (interrupt_next_write) {
        interrupt_next_write = 0;
        raise(SIGALRM);
    }
    return written;
}

static void leave(int number)
{
    (void)number;
    exit(0); /* NOLINT(bugprone-signal-handler): that is the point */
}

static void launch_and_wait(cl_kernel kernel)
{
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    CHECK(clFinish(probe.queue));
}

int main(int argc, char **argv)
{
    /* The driver's threads inherit this mask, which leaves the signal to the main thread. */
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    probe_start(argc, argv, "logging timer");
    cl_kernel scale = probe_stock_kernel("scale");
    CHECK(clSetKernelArg(scale, 0, sizeof(cl_mem), &(cl_mem){probe_buffer(sizeof(float))}));
    CHECK(clSetKernelArg(scale, 1, sizeof(float), &(float){0}));
    launch_and_wait(scale);
    signal(SIGALRM, leave);
    sigprocmask(SIG_UNBLOCK, &alarm, NULL);
    if (probe_is("logging")) {
        interrupt_next_write = 1;
        clFlush(NULL);
        return 1;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
    for (;;)
        launch_and_wait(scale);
}
