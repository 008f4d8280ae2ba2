/* Correct programs that keep several queues busy, or that have the host's memory change under a transfer by
 * legal means. Each has many rounds, so that it meets the limits of what clblame keeps. */
#include "tests/programs/helper.h"

#include <string.h>
#include <ucontext.h>

enum { SIZE = 1024, ROUNDS = 20, CROWD = 1500 };

static const size_t items = SIZE / sizeof(float);
static char in[2][SIZE], out[2][SIZE];
static cl_command_queue side;
static cl_kernel copy;
static size_t offset;

static void launch(cl_command_queue queue, cl_mem from, cl_mem to, cl_event wait, cl_event *done)
{
    CHECK(clSetKernelArg(copy, 0, sizeof from, &from));
    CHECK(clSetKernelArg(copy, 1, sizeof to, &to));
    CHECK(clEnqueueNDRangeKernel(queue, copy, 1, &offset, &items, NULL, !!wait, wait ? &wait : NULL, done));
    CHECK(clFlush(queue));
}

/* With one buffer, its two halves are the slots. */
static void double_buffering(bool in_one_buffer)
{
    cl_mem slots[2] = {probe_buffer(2 * SIZE), probe_buffer(2 * SIZE)}, result = probe_buffer(2 * SIZE);
    cl_event filled, used[2] = {NULL};
    for (int round = 0; round < ROUNDS; round++) {
        int slot = round % 2;
        cl_mem buffer = slots[in_one_buffer ? 0 : slot];
        if (used[slot])
            CHECK(clWaitForEvents(1, &used[slot]));
        memset(in[slot], round, SIZE);
        CHECK(clEnqueueWriteBuffer(side, buffer, CL_FALSE, in_one_buffer * slot * SIZE, SIZE, in[slot], 0,
                                   NULL, &filled));
        CHECK(clFlush(side));
        offset = in_one_buffer * slot * items;
        launch(probe.queue, buffer, result, filled, &used[slot]);
    }
}

static void two_buffers(void)
{
    double_buffering(false);
}

static void two_slots(void)
{
    double_buffering(true);
}

static void shared_input(void)
{
    cl_mem input = probe_buffer(SIZE);
    launch(side, input, probe_buffer(SIZE), NULL, NULL);
    copy = probe_kernel(probe_program("kernel void negate(global float *in, global float *out)\n"
                                      "{\n"
                                      "    out[get_global_id(0)] = -in[get_global_id(0)];\n"
                                      "}\n",
                                      NULL),
                        "negate");
    launch(side, input, probe_buffer(SIZE), NULL, NULL);
    launch(probe.queue, input, probe_buffer(SIZE), NULL, NULL);
    CHECK(clEnqueueReadBuffer(probe.queue, input, CL_TRUE, 0, SIZE, out[0], 0, NULL, NULL));
}

static void tiles(void)
{
    cl_mem image = probe_image(CL_MEM_READ_WRITE, 16, 16);
    for (size_t i = 0; i < 4; i++)
        CHECK(clEnqueueWriteImage(i % 3 ? side : probe.queue, image, CL_FALSE,
                                  (size_t[3]){i % 2 * 8, i / 2 * 8}, (size_t[3]){8, 8, 1}, 0, 0, in[0], 0,
                                  NULL, NULL));
}

/* The host's array is written by commands in front of the upload, and behind it. */
static void through_host(void)
{
    cl_mem from = probe_buffer(SIZE), to = probe_buffer(SIZE);
    for (int round = 1; round < ROUNDS; round++) {
        cl_event gate = helper_user_event();
        CHECK(clEnqueueFillBuffer(side, from, &round, 1, 0, SIZE, 1, &gate, NULL));
        if (round % 2)
            CHECK(clEnqueueReadBuffer(side, from, CL_FALSE, 0, SIZE, out[0], 0, NULL, NULL));
        CHECK(clEnqueueWriteBuffer(side, to, CL_FALSE, 0, SIZE, out[0], 0, NULL, NULL));
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(round % 2 ? clFinish(side)
                        : clEnqueueReadBuffer(side, from, CL_TRUE, 0, SIZE, out[0], 0, NULL, NULL));
    }
}

/* The same, by a map of the buffer that the array is lent to. */
static void through_lent_memory(void)
{
    cl_mem lent = clCreateBuffer(probe.context, CL_MEM_USE_HOST_PTR, SIZE, out[0], NULL),
           to = probe_buffer(SIZE);
    for (int round = 1; round < ROUNDS; round++) {
        cl_event gate = helper_user_event();
        CHECK(clEnqueueFillBuffer(side, lent, &round, 1, 0, SIZE, 1, &gate, NULL));
        void *view = clEnqueueMapBuffer(side, lent, CL_FALSE, CL_MAP_READ, 0, SIZE, 0, NULL, NULL, NULL);
        CHECK(clEnqueueWriteBuffer(side, to, CL_FALSE, 0, SIZE, view, 0, NULL, NULL));
        CHECK(clEnqueueUnmapMemObject(side, lent, view, 0, NULL, NULL));
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clFinish(side));
    }
    CHECK(clReleaseMemObject(lent));
}

/* The mapped memory goes away in the queue's order, before the host has waited. */
static void pinned_staging(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_command_queue queue = round % 2 ? side : probe.queue;
        cl_mem pinned = clCreateBuffer(probe.context, CL_MEM_ALLOC_HOST_PTR, 1 << 20, NULL, NULL);
        void *view =
            clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, 1 << 20, 0, NULL, NULL, NULL);
        memset(view, round, SIZE);
        CHECK(clEnqueueWriteBuffer(queue, probe_buffer(SIZE), CL_FALSE, 0, SIZE, view, 0, NULL, NULL));
        CHECK(clEnqueueUnmapMemObject(queue, pinned, view, 0, NULL, NULL));
        CHECK(clReleaseMemObject(pinned));
        CHECK(clFlush(queue));
    }
}

static void free_array(cl_event event, cl_int status, void *array)
{
    (void)event, (void)status;
    free(array);
}

/* The blocks around those of the transfers come and go too. */
static void freed_by_callback(void)
{
    cl_mem data = probe_buffer(8 * SIZE);
    for (size_t round = 1; round < 8 * ROUNDS; round++) {
        char *before = malloc(50 * round), *array = calloc(50, round), *after = malloc(50 * round);
        cl_event done;
        CHECK(round % 2 ? clEnqueueWriteBuffer(side, data, CL_FALSE, 0, 50 * round, array, 0, NULL, &done)
                        : clEnqueueReadBuffer(side, data, CL_FALSE, 0, 50 * round, array, 0, NULL, &done));
        free(before);
        free(after);
        CHECK(clSetEventCallback(done, CL_COMPLETE, free_array, array));
        CHECK(clReleaseEvent(done));
    }
}

static ucontext_t outer, inner;

static void start_download(char *array)
{
    CHECK(clEnqueueReadBuffer(side, probe_buffer(SIZE), CL_FALSE, 0, SIZE, array, 0, NULL, NULL));
}

static void download_and_yield(void)
{
    char array[SIZE];
    start_download(array);
    swapcontext(&inner, &outer);
}

/* The function that enqueued has returned, and the wait is higher on the stack; but the array's frame lives.
 */
static void coroutine(void)
{
    static char stack[1 << 20];
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    inner.uc_link = &outer;
    makecontext(&inner, download_and_yield, 0);
    swapcontext(&outer, &inner);
    char array[SIZE];
    start_download(array);
    CHECK(clFinish(side));
    swapcontext(&outer, &inner);
}

/* More unordered commands than there are lanes, and more transfers than are watched. */
static void crowd(void)
{
    static char bytes[CROWD], ones[CROWD];
    cl_command_queue queue = helper_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem data = probe_buffer(CROWD), other = probe_buffer(CROWD);
    memset(ones, 1, CROWD);
    for (size_t i = 0; i < CROWD; i++) {
        cl_event filled, fetched;
        CHECK(clEnqueueWriteBuffer(queue, data, CL_FALSE, i, 1, &ones[i], 0, NULL, &filled));
        CHECK(clEnqueueReadBuffer(queue, data, CL_FALSE, i, 1, &bytes[i], 1, &filled, &fetched));
        CHECK(clEnqueueWriteBuffer(side, other, CL_FALSE, i, 1, &bytes[i], 1, &fetched, NULL));
        CHECK(clReleaseEvent(filled));
        CHECK(clReleaseEvent(fetched));
    }
    CHECK(clFinish(queue));
}

struct turns {
    pthread_mutex_t mutex;
    cl_mem shared;
};

/* The threads order their use of one buffer with a mutex, and share a queue for memory of their own. */
static void *take_turns(void *argument)
{
    struct turns *turns = argument;
    cl_command_queue own = clCreateCommandQueue(probe.context, probe.device, 0, NULL);
    cl_mem data = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
    char array[SIZE];
    for (int round = 0; round < 10 * ROUNDS; round++) {
        CHECK(clEnqueueFillBuffer(side, data, &round, sizeof round, 0, SIZE, 0, NULL, NULL));
        CHECK(clEnqueueReadBuffer(side, data, CL_FALSE, 0, SIZE, array, 0, NULL, NULL));
        CHECK(clEnqueueWriteBuffer(side, data, CL_FALSE, 0, SIZE, array, 0, NULL, NULL));
        CHECK(clFinish(side));
        pthread_mutex_lock(&turns->mutex);
        CHECK(clEnqueueCopyBuffer(own, data, turns->shared, 0, 0, SIZE, 0, NULL, NULL));
        CHECK(clFinish(own));
        pthread_mutex_unlock(&turns->mutex);
    }
    CHECK(clReleaseMemObject(data));
    CHECK(clReleaseCommandQueue(own));
    return NULL;
}

static void threads(void)
{
    struct turns turns = {PTHREAD_MUTEX_INITIALIZER, probe_buffer(SIZE)};
    pthread_t others[3];
    for (int i = 0; i < 3; i++)
        others[i] = probe_thread(take_turns, &turns);
    for (int i = 0; i < 3; i++)
        pthread_join(others[i], NULL);
}

static const struct {
    const char *variant;
    void (*run)(void);
} patterns[] = {{"two-buffers", two_buffers},
                {"two-slots", two_slots},
                {"shared-input", shared_input},
                {"tiles", tiles},
                {"through-host", through_host},
                {"through-lent", through_lent_memory},
                {"pinned", pinned_staging},
                {"freed-by-callback", freed_by_callback},
                {"coroutine", coroutine},
                {"crowd", crowd},
                {"threads", threads}};

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "two-buffers two-slots shared-input tiles through-host through-lent pinned "
                "freed-by-callback coroutine crowd threads");
    side = helper_queue(0);
    copy = probe_stock_kernel("copy");
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (probe_is(patterns[i].variant))
            patterns[i].run();
    return helper_end();
}
