/* A child process uses the context that its parent made, though the driver's threads were left behind.
 * The corrected mode forks first, and lets each process open the device itself. */
#include "probe.h"

#include <sys/wait.h>
#include <unistd.h>

static int work(void)
{
    /* A call in such a child may never return. */
    alarm(20);
    if (probe.fixed)
        probe_open();
    cl_int code;
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, 64, NULL, &code); /* @culprit */
    probe_check(code, "clCreateBuffer");
    CHECK(clReleaseMemObject(buffer));
    return probe.fixed ? probe_end() : 0;
}

int main(int argc, char **argv)
{
    probe_parse(argc, argv, "");
    if (!probe.fixed)
        probe_open();
    pid_t child = fork();
    if (child == 0)
        _exit(work());

    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        abort();
    if (probe.fixed)
        probe_open();
    return probe_end() || status != 0;
}
