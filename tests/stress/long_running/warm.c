/* Repeats one round of arguments, launches and waits. After each round it writes, with one system call,
 * how often this thread has called malloc and its kin, and clblame's heap, during that round. */
#include "step.h"

#include <dlfcn.h>
#include <errno.h>

enum { ROUNDS = 30, BATCHES_PER_ROUND = 10 };

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static _Thread_local long mallocs;

void *malloc(size_t size)
{
    mallocs++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    mallocs++;
    return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    mallocs++;
    return __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    mallocs++;
    return __libc_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = aligned_alloc(alignment, size);
    return *block ? 0 : ENOMEM;
}

/* clblame gets no monitor thread. Whenever that is descheduled in the middle of a look, this thread waits for
 * it or takes new records, so the counts would depend on the load. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    (void)thread, (void)attributes, (void)body, (void)argument;
    return EAGAIN;
}

static void run_round(struct lane lanes[2], const cl_mem buffers[4])
{
    bool two_queues = probe_is("two-queues");
    for (int batch = 0; batch < BATCHES_PER_ROUND; batch++) {
        for (int i = 0; i < STEP_BATCH; i++) {
            struct lane *lane = &lanes[two_queues && i % 2];
            lane->buffer = buffers[i % 4];
            step_set(lane, i);
            step_launch(lane, NULL);
        }
        for (int i = 0; i < 2 && !probe_is("never-waits"); i++)
            MUST(clFinish(lanes[i].queue));
    }
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "waits never-waits two-queues");
    /* Only the tests' copy of the library has it. */
    long (*heap_count)(void) = dlsym(RTLD_DEFAULT, "clblame_test_allocations");
    cl_program program = step_program(probe.context);
    struct lane lanes[2];
    cl_mem buffers[4];
    for (int i = 0; i < 2; i++) {
        lanes[i] = step_open_lane(probe.context, program, "empty");
        buffers[i] = lanes[i].buffer;
        buffers[i + 2] = step_buffer(probe.context);
    }
    for (long round = 0, earlier = 0; round < ROUNDS; round++) {
        run_round(lanes, buffers);
        long heap = heap_count ? heap_count() : 0;
        printf("round malloc=%ld heap=%ld\n", mallocs, heap - earlier);
        mallocs = 0;
        earlier = heap;
    }
    return 0;
}
