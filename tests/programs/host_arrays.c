/* Correct transfers from arrays whose contents look like the headers of small heap blocks. */
#include "helper.h"

#include <sys/mman.h>

enum { WORDS = 1024, BYTES = WORDS * sizeof(size_t), PAGE = 4096 };

static void transfer_parts(cl_mem buffer, size_t *words)
{
    if (!words)
        abort();
    for (size_t i = 0; i < WORDS; i++)
        words[i] = 49;
    for (size_t skipped = 0; skipped < 8; skipped++) {
        size_t size = BYTES - skipped * sizeof *words;
        CHECK(clEnqueueWriteBuffer(probe.queue, buffer, CL_TRUE, 0, size, words + skipped, 0, NULL, NULL));
        CHECK(clEnqueueReadBuffer(probe.queue, buffer, CL_TRUE, 0, size, words + skipped, 0, NULL, NULL));
    }
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_mem buffer = probe_buffer(BYTES);
    static size_t in_data[WORDS];
    size_t on_stack[WORDS], *on_heap = malloc(BYTES), *aligned = aligned_alloc(PAGE, BYTES);
    char *guarded = mmap(NULL, BYTES + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(guarded + PAGE, BYTES, PROT_READ | PROT_WRITE) != 0)
        abort();
    size_t *arrays[] = {in_data, on_stack, on_heap, aligned, (size_t *)(guarded + PAGE)};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        transfer_parts(buffer, arrays[i]);
    free(on_heap);
    free(aligned);
    return probe_end();
}
