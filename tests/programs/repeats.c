/* One call fails 57 times and another once. The program carries on, and exits with NUMBER. */
#include "helper.h"

#define CONFLICTING_FLAGS (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

static int fail_often(void)
{
    int failures = 0;
    for (int i = 0; i < 57; i++)
        failures += !clCreateBuffer(probe.context, CONFLICTING_FLAGS, 64, NULL, NULL); /* @often */
    return failures;
}

static int fail_once(void)
{
    return !clCreateBuffer(probe.context, CONFLICTING_FLAGS, 64, NULL, NULL); /* @once */
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    int failures = 0;
    if (!probe.fixed) {
        failures += fail_often();
        failures += fail_once();
    }
    /* Left in the buffer, to show whether exit still flushes it. */
    printf("failures=%d", failures);
    return helper_end() + (int)probe.number;
}
