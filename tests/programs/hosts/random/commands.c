/* Moves that enqueue commands and wait for them. */
#include "sequence.h"

#include <limits.h>
#include <string.h>

/* The last three arguments of an enqueue. */
struct tail {
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *output;
};

static cl_event made;

#define ENQUEUE(name, ...)                                                                      \
    __extension__({                                                                             \
        struct tail tail = draw_tail(#name);                                                    \
        cl_command_queue queue = pick_queue();                                                  \
        finish_enqueue(TRY(name, queue, __VA_ARGS__, tail.waits, tail.wait_list, tail.output)); \
    })

/* A huge count is safe, since a driver stops at the NULL that ends the list. */
static struct tail draw_tail(const char *call)
{
    struct tail tail = {.output = draw(4) ? NULL : &made};
    made = NULL;
    if (draw(4))
        return tail;
    cl_event events[] = {pick(EVENT), NULL};
    /* PoCL uses the wait list of a launch without checking it. */
    bool checked = sequence.forgiving || strcmp(call, "clEnqueueNDRangeKernel") != 0;
    if (checked || events[0]) {
        tail.waits = checked ? MOSTLY(cl_uint, 1, 0, 2, UINT_MAX) : 1;
        tail.wait_list = checked && rarely() ? NULL : fenced(events, sizeof events);
    }
    return tail;
}

static void finish_enqueue(cl_int code)
{
    if (made && code == CL_SUCCESS)
        keep_event(made);
    else if (made)
        host_say("  a failed call stored an event");
}

static size_t draw_offset(void)
{
    return MOSTLY(size_t, 16 * draw(4), LARGEST_BUFFER, HUGE_SIZE);
}

static size_t draw_size(void)
{
    return MOSTLY(size_t, 16 + 16 * draw(8), 0, LARGEST_BUFFER + 16, HUGE_SIZE - 1);
}

static const size_t *triple(size_t first, size_t second, size_t third)
{
    size_t values[] = {first, second, third};
    return fenced(values, sizeof values);
}

/* A huge range comes only with a group size that gets it refused, or it would run for ever. */
static void launch(void)
{
    size_t group = MOSTLY(size_t, JOB_ITEMS, 7, 1 << 20, HUGE_SIZE);
    size_t items = group == JOB_ITEMS ? MOSTLY(size_t, JOB_ITEMS, 0) : ONE_OF(size_t, JOB_ITEMS, HUGE_SIZE);
    const size_t *local = items == JOB_ITEMS && rarely() ? NULL : triple(group, 1, 1);
    /* PoCL crashes on a NULL kernel or range. */
    cl_kernel kernel = sequence.forgiving ? pick(KERNEL) : pick_live(KERNEL);
    ENQUEUE(clEnqueueNDRangeKernel, draw(2) ? sequence.job.kernel : kernel,
            MOSTLY(cl_uint, 1 + draw(3), 0, 4, 99, UINT_MAX), draw(4) ? NULL : triple(0, 0, 0),
            sequence.forgiving && rarely() ? NULL : triple(items, 1, 1), local);
}

static void read_buffer(void)
{
    static unsigned char found[LARGEST_BUFFER];
    memset(found, 0xaa, sizeof found);
    cl_bool blocking = draw(2);
    ENQUEUE(clEnqueueReadBuffer, pick(BUFFER), blocking, draw_offset(), draw_size(), rarely() ? NULL : found);
    if (!blocking)
        finish_work();
    report_bytes(found, sizeof found);
}

static void write_buffer(void)
{
    ENQUEUE(clEnqueueWriteBuffer, pick(BUFFER), draw(2), draw_offset(), draw_size(),
            rarely() ? NULL : sequence.pattern + draw(JOB_BYTES));
}

static void read_rectangle(void)
{
    unsigned char found[LARGEST_BUFFER] = {0};
    ENQUEUE(clEnqueueReadBufferRect, pick(BUFFER), CL_TRUE, rarely() ? NULL : triple(draw_offset(), 0, 0),
            rarely() ? NULL : triple(0, 0, 0), rarely() ? NULL : triple(8, MOSTLY(size_t, 4, 0, 1 << 20), 1),
            MOSTLY(size_t, 16, 0, 1), 0, 0, 0, rarely() ? NULL : found);
    report_bytes(found, sizeof found);
}

static void copy_buffer(void)
{
    ENQUEUE(clEnqueueCopyBuffer, pick(BUFFER), pick(BUFFER), draw_offset(), draw_offset(), draw_size());
}

static void fill_buffer(void)
{
    cl_uint value = draw(1000);
    ENQUEUE(clEnqueueFillBuffer, pick(BUFFER), rarely() ? NULL : fenced(&value, sizeof value),
            MOSTLY(size_t, sizeof value, 0, 3, HUGE_SIZE), draw_offset(), draw_size());
}

static void map_buffer(void)
{
    cl_command_queue queue = pick_queue();
    cl_mem buffer = pick(BUFFER);
    size_t size = draw_size();
    cl_int code = 1;
    void *mapped = FUNCTION(clEnqueueMapBuffer)(queue, buffer, CL_TRUE, CL_MAP_READ, draw_offset(), size, 0,
                                                NULL, NULL, rarely() ? NULL : &code);
    report("clEnqueueMapBuffer", code);
    if (mapped)
        report_bytes(mapped, size);
    TRY(clEnqueueUnmapMemObject, queue, buffer, mapped, 0, NULL, NULL);
    finish_work();
}

static void read_image(void)
{
    unsigned char found[LARGEST_BUFFER] = {0};
    ENQUEUE(clEnqueueReadImage, pick(IMAGE), CL_TRUE, rarely() ? NULL : triple(MOSTLY(size_t, 0, 99), 0, 0),
            rarely() ? NULL : triple(4, MOSTLY(size_t, 4, 0, 1 << 20), MOSTLY(size_t, 1, 0, 2)), 0, 0,
            rarely() ? NULL : found);
    report_bytes(found, sizeof found);
}

static void mark(void)
{
    struct tail tail = draw_tail("clEnqueueMarkerWithWaitList");
    finish_enqueue(TRY(clEnqueueMarkerWithWaitList, pick_queue(), tail.waits, tail.wait_list, tail.output));
}

/* A wait slipped in between the write and the setting of the event would never return. */
static void write_behind_user_event(void)
{
    finish_work();
    cl_event blocker = CREATE(EVENT, clCreateUserEvent, rarely() ? NULL : sequence.job.context);
    TRY(clEnqueueWriteBuffer, sequence.job.queue, sequence.job.buffer, CL_FALSE, 0, JOB_BYTES,
        sequence.pattern, 1, &blocker, NULL);
    TRY(clFlush, sequence.job.queue);
    if (TRY(clSetUserEventStatus, blocker, MOSTLY(cl_int, CL_COMPLETE, CL_RUNNING)) != CL_SUCCESS)
        TRY(clSetUserEventStatus, blocker, CL_COMPLETE);
    TRY(clFinish, sequence.job.queue);
}

static void wait_for_event(void)
{
    cl_event events[] = {pick(EVENT), NULL};
    TRY(clWaitForEvents, MOSTLY(cl_uint, 1, 0, 2, UINT_MAX), rarely() ? NULL : fenced(events, sizeof events));
}

static void flush_or_finish(void)
{
    if (draw(2))
        TRY(clFlush, pick(QUEUE));
    else
        TRY(clFinish, pick(QUEUE));
}

const struct action command_actions[] = {
    {"clEnqueueNDRangeKernel", launch, 14},
    {"clEnqueueReadBuffer", read_buffer, 8},
    {"clEnqueueWriteBuffer", write_buffer, 5},
    {"clEnqueueReadBufferRect", read_rectangle, 2},
    {"clEnqueueCopyBuffer", copy_buffer, 3},
    {"clEnqueueFillBuffer", fill_buffer, 3},
    {"clEnqueueMapBuffer", map_buffer, 2},
    {"clEnqueueReadImage", read_image, 2},
    {"clEnqueueMarkerWithWaitList", mark, 2},
    {"clCreateUserEvent", write_behind_user_event, 1},
    {"clWaitForEvents", wait_for_event, 3},
    {"clFinish", flush_or_finish, 3},
    {NULL, NULL, 0},
};
