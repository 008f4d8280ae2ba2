/* The host's side of a transfer cannot be used.
 *
 * unmapped:  an upload is twice as long as the memory that it comes from.
 * constant:  a read goes into a constant array.
 * protected: a read goes into pages that the program has made read-only. */
#include "probe.h"

#include <sys/mman.h>

#define SIZE ((size_t)1 << 17)

static const char constant_array[SIZE] = {1};

/* Placed far below the other mappings, so that nothing comes to lie behind it. */
static void *lone_pages(size_t size, int protection)
{
    char *usual = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *pages = mmap(usual - ((size_t)64 << 30), size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (usual == MAP_FAILED || pages == MAP_FAILED)
        abort();
    return pages;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "unmapped constant protected");
    cl_mem data = probe_buffer(SIZE);
    probe_print("size", SIZE);
    if (probe_is("unmapped")) {
        void *host = lone_pages(probe.fixed ? SIZE : SIZE / 2, PROT_READ);
        CHECK(clEnqueueWriteBuffer(probe.queue, data, CL_TRUE, 0, SIZE, host, 0, NULL, NULL)); /* @write */
    } else {
        void *host = lone_pages(SIZE, probe.fixed ? PROT_READ | PROT_WRITE : PROT_READ);
        if (!probe.fixed && probe_is("constant"))
            host = (void *)constant_array;
        CHECK(clEnqueueReadBuffer(probe.queue, data, CL_TRUE, 0, SIZE, host, 0, NULL, NULL)); /* @read */
    }
    return probe_end();
}
