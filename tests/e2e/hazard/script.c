/* Makes the calls that random_programs.py writes to its input, one on a line: a word, and then numbers.
 * Command N is enqueued from a function site_N of its own, so that a finding says which it was. A line
 * that starts with "thread" is followed by a new thread. */
#include "tests/programs/helper.h"

#include <sched.h>
#include <semaphore.h>
#include <string.h>

enum { MOST = 512, HOST_BYTES = 1 << 16, LARGEST_BUFFER = 1 << 20 };

static cl_command_queue queues[MOST];
static cl_mem buffers[MOST];
static cl_event events[2 * MOST];
static void *maps[MOST];
static char host[HOST_BYTES];
static char *allocation; /* of SVM */
static cl_kernel kernel;

/* Each work-item makes one access of the given form; with no form, it makes none. */
static const char source[] = "void add(global int *to)\n"
                             "{\n"
                             "    *to += 1;\n"
                             "}\n"
                             "kernel void touch(global int *data, int form, int first, int step)\n"
                             "{\n"
                             "    volatile int loaded;\n"
                             "    int at = first + step * get_global_id(0);\n"
                             "    switch (form) {\n"
                             "    case 1: loaded = data[at]; break;\n"
                             "    case 2: data[at] = 1; break;\n"
                             "    case 3: add(data + at); break;\n"
                             "    case 4: atomic_inc(&data[at]); break;\n"
                             "    case 5: ((global char *)data)[4 * at + 1] = 1; break;\n"
                             "    case 6: ((global int4 *)data)[at / 4].y = 1; break;\n"
                             "    case 7: ((global int4 *)data)[at / 4].xz = 1; break;\n"
                             "    case 8: vstore3((int3)1, 0, data + at); break;\n"
                             "    case 9: for (int i = at; i < at + step; i++) data[i] = 1; break;\n"
                             "    }\n"
                             "}\n";

/* No enqueue has more parameters, and each of them travels as a word. */
typedef uintptr_t word;
typedef word (*any_function)(word, word, word, word, word, word, word, word, word, word, word, word, word,
                             word);

/* clang-format off */
#define EIGHT(M, x) M(x##0) M(x##1) M(x##2) M(x##3) M(x##4) M(x##5) M(x##6) M(x##7)
#define SIXTY_FOUR(M, x) EIGHT(M, x##0) EIGHT(M, x##1) EIGHT(M, x##2) EIGHT(M, x##3) \
                         EIGHT(M, x##4) EIGHT(M, x##5) EIGHT(M, x##6) EIGHT(M, x##7)
#define EACH_SITE(M) SIXTY_FOUR(M, 0) SIXTY_FOUR(M, 1) SIXTY_FOUR(M, 2) SIXTY_FOUR(M, 3) \
                     SIXTY_FOUR(M, 4) SIXTY_FOUR(M, 5) SIXTY_FOUR(M, 6) SIXTY_FOUR(M, 7) /* in octal */
#define SITE(n) static word site_##n(any_function f, const word *w) \
    { return f(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]); }
#define ADDRESS(n) site_##n,
EACH_SITE(SITE)
static word (*const sites[MOST])(any_function, const word *) = {EACH_SITE(ADDRESS)};
/* clang-format on */

static size_t number(void)
{
    size_t value;
    if (scanf("%zu", &value) != 1)
        abort();
    return value;
}

/* A number that no line has given to a queue stands for the one that is there from the start. */
static cl_command_queue read_queue(void)
{
    cl_command_queue queue = queues[number()];
    return queue ? queue : probe.queue;
}

static cl_uint read_events(cl_event *list)
{
    cl_uint count = number();
    for (cl_uint i = 0; i < count; i++)
        list[i] = events[number()];
    return count;
}

#define IS(text) (strcmp(name, text) == 0)
#define W(value) ((word)(value))
#define ENQUEUE(function, ...) \
    sites[id]((any_function)(void (*)(void))(function), (word[14]){W(queue), __VA_ARGS__})
#define WAITS count, W(count ? list : NULL), W(&events[id])

/* With no buffer, the kernel gets the SVM allocation. */
static void set_arguments(cl_mem buffer, const size_t *numbers)
{
    CHECK(buffer ? clSetKernelArg(kernel, 0, sizeof buffer, &buffer)
                 : clSetKernelArgSVMPointer(kernel, 0, allocation));
    for (int i = 1; i <= 3; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_int), &(cl_int){(cl_int)numbers[i]}));
}

/* NUMBER QUEUE BLOCKING WAIT_COUNT WAITS... and seven more, whose meaning depends on the command. */
static void enqueue(const char *name)
{
    size_t id = number(), a[7];
    cl_command_queue queue = read_queue();
    word blocking = number();
    cl_event list[8];
    cl_uint count = read_events(list);
    for (int i = 0; i < 7; i++)
        a[i] = number();
    size_t pitch = a[6] ? a[6] : 1, origin[3] = {a[1] % pitch, a[1] / pitch};
    size_t corner[3] = {0}, region[3] = {a[2], a[4], a[5]};
    size_t pixel[3] = {a[1] / 4}, pixels[3] = {a[2] / 4, 1, 1};
    cl_mem buffer = buffers[a[0]];
    cl_int code = CL_SUCCESS, zero = 0;
    if (IS("read") || IS("write"))
        code = (cl_int)ENQUEUE(IS("read") ? (void *)clEnqueueReadBuffer : (void *)clEnqueueWriteBuffer,
                               W(buffer), blocking, a[1], a[2], W(host + a[3]), WAITS);
    if (IS("read-rect") || IS("write-rect"))
        code = (cl_int)ENQUEUE(
            IS("read-rect") ? (void *)clEnqueueReadBufferRect : (void *)clEnqueueWriteBufferRect, W(buffer),
            blocking, W(origin), W(corner), W(region), a[6], a[6] * 4, 0, 0, W(host + a[3]), WAITS);
    if (IS("fill"))
        code = (cl_int)ENQUEUE(clEnqueueFillBuffer, W(buffer), W(&zero), 1, a[1], a[2], WAITS);
    if (IS("copy"))
        code = (cl_int)ENQUEUE(clEnqueueCopyBuffer, W(buffer), W(buffers[a[3]]), a[1], a[4], a[2], WAITS);
    if (IS("map"))
        maps[id] =
            (void *)ENQUEUE(clEnqueueMapBuffer, W(buffer), blocking, a[3], a[1], a[2], WAITS, W(&code));
    if (IS("unmap"))
        code = (cl_int)ENQUEUE(clEnqueueUnmapMemObject, W(buffer), W(maps[a[1]]), WAITS);
    if (IS("read-image") || IS("write-image"))
        code = (cl_int)ENQUEUE(IS("read-image") ? (void *)clEnqueueReadImage : (void *)clEnqueueWriteImage,
                               W(buffer), blocking, W(pixel), W(pixels), 0, 0, W(host + a[3]), WAITS);
    if (IS("read-svm"))
        code =
            (cl_int)ENQUEUE(clEnqueueSVMMemcpy, blocking, W(host + a[3]), W(allocation + a[1]), a[2], WAITS);
    if (IS("write-svm"))
        code =
            (cl_int)ENQUEUE(clEnqueueSVMMemcpy, blocking, W(allocation + a[1]), W(host + a[3]), a[2], WAITS);
    if (IS("fill-svm"))
        code = (cl_int)ENQUEUE(clEnqueueSVMMemFill, W(allocation + a[1]), W(&zero), 1, a[2], WAITS);
    if (IS("launch") || IS("launch-svm")) {
        set_arguments(IS("launch") ? buffer : NULL, a);
        code = (cl_int)ENQUEUE(clEnqueueNDRangeKernel, W(kernel), 1, 0, W(&a[4]), W(&(size_t){1}), count,
                               W(count ? list : NULL), W(a[5] ? NULL : &events[id]));
    }
    if (IS("marker"))
        code = (cl_int)ENQUEUE(clEnqueueMarkerWithWaitList, WAITS);
    if (IS("barrier"))
        code = (cl_int)ENQUEUE(clEnqueueBarrierWithWaitList, WAITS);
    probe_check(code, name);
    CHECK(clFlush(queue));
}

static void post(cl_event event, cl_int status, void *semaphore)
{
    (void)event, (void)status;
    sem_post(semaphore);
}

/* False if the name is of no call that waits. */
static bool wait_on_host(const char *name)
{
    static sem_t called;
    cl_event list[8];
    if (IS("finish")) {
        CHECK(clFinish(read_queue()));
    } else if (IS("wait")) {
        cl_uint count = read_events(list);
        CHECK(clWaitForEvents(count, list));
    } else if (IS("poll")) {
        cl_event event = events[number()];
        for (cl_int status = CL_QUEUED; status != CL_COMPLETE; sched_yield())
            CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    } else if (IS("callback")) {
        sem_init(&called, 0, 0);
        CHECK(clSetEventCallback(events[number()], CL_COMPLETE, post, &called));
        sem_wait(&called);
    } else {
        return false;
    }
    return true;
}

/* False if the name is of no call that creates or sets something. */
static bool set_up(const char *name)
{
    cl_int code = CL_SUCCESS;
    if (!IS("queue") && !IS("buffer") && !IS("sub-buffer") && !IS("image") && !IS("svm") &&
        !IS("user-event") && !IS("set"))
        return false;
    size_t id = number();
    if (IS("queue"))
        queues[id] = clCreateCommandQueue(probe.context, probe.device, number(), &code);
    if (IS("buffer")) {
        static char zeroes[LARGEST_BUFFER];
        cl_mem_flags flags = number() | CL_MEM_COPY_HOST_PTR;
        buffers[id] = clCreateBuffer(probe.context, flags, number(), zeroes, &code);
    }
    if (IS("sub-buffer")) {
        cl_mem parent = buffers[number()];
        cl_buffer_region region = {number()};
        region.size = number();
        buffers[id] = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    }
    if (IS("image")) {
        cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, .buffer = buffers[number()]};
        shape.image_width = number() / 4;
        buffers[id] =
            clCreateImage(probe.context, 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, NULL, &code);
    }
    if (IS("svm"))
        code = (allocation = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, number(), 0))
                   ? CL_SUCCESS
                   : CL_INVALID_OPERATION;
    if (IS("user-event"))
        events[id] = clCreateUserEvent(probe.context, &code);
    if (IS("set"))
        code = clSetUserEventStatus(events[id], CL_COMPLETE);
    probe_check(code, name);
    return true;
}

static void release_all(void)
{
    for (int i = 0; i < 2 * MOST; i++) {
        if (events[i])
            CHECK(clReleaseEvent(events[i]));
        if (i < MOST && queues[i])
            CHECK(clReleaseCommandQueue(queues[i]));
        if (i < MOST && buffers[i])
            CHECK(clReleaseMemObject(buffers[i]));
    }
    if (allocation)
        clSVMFree(probe.context, allocation);
    allocation = NULL;
    memset(events, 0, sizeof events);
    memset(queues, 0, sizeof queues);
    memset(buffers, 0, sizeof buffers);
}

static void *follow_line(void *text)
{
    const char *name = text;
    if (IS("release"))
        release_all();
    else if (!set_up(name) && !wait_on_host(name))
        enqueue(name);
    return NULL;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    kernel = probe_kernel(probe_program(source, NULL), "touch");
    /* A download then changes the host's memory. */
    memset(host, 1, sizeof host);
    for (char name[16]; scanf("%15s", name) == 1;) {
        if (IS("thread") && scanf("%15s", name) == 1)
            pthread_join(probe_thread(follow_line, name), NULL);
        else
            follow_line(name);
    }
    return probe_end();
}
