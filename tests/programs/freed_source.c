/* The memory of an upload is unmapped before the upload starts. */
#include "helper.h"

#include <sys/mman.h>

enum { SIZE = 8 << 20 };

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_mem data = probe_buffer(SIZE);
    cl_event gate = helper_user_event();
    /* Far below the other mappings, so that nothing takes its place. */
    char *usual = mmap(NULL, SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *host =
        mmap(usual - ((size_t)64 << 30), SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(clEnqueueWriteBuffer(probe.queue, data, CL_FALSE, 0, SIZE, host, 1, &gate, NULL)); /* @culprit */
    helper_launch(probe.queue, helper_scatter(data, 0), NULL, NULL);
    if (!probe.fixed)
        munmap(host, SIZE);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clReleaseEvent(gate));
    return helper_end();
}
