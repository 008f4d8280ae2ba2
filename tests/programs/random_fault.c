/* A random program of queues, launches, transfers, events and waits, in which one launch faults. NUMBER is
 * the seed. It prints the number of that launch, and whether user events held any command back. */
#include "helper.h"

enum { MOST_QUEUES = 4, MOST_STEPS = 40, MOST_GATES = 3, FAR_COUNT = 1 << 24 };

static const char source[] =
    "kernel void poke(global int *data, int count) { data[(long)count << 16] = 1; }\n"
    "kernel void peek(global int *data, int count) { *data = data[(long)count << 16]; }\n";

/* `gates` has a bit for each user event that a command depends on, directly or not. */
static struct queue {
    cl_command_queue handle;
    unsigned gates;
} queues[MOST_QUEUES];
static struct event {
    cl_event handle;
    unsigned gates;
} events[MOST_STEPS];
static cl_event gates[MOST_GATES];
static int queue_count, event_count, gate_count, launches;
static unsigned closed_gates;
static cl_kernel kernels[2];
static cl_mem buffers[MOST_STEPS + MOST_QUEUES];
static int buffers_used;
static bool ignores_errors;

static int below(int count)
{
    return (int)(lrand48() % count);
}

/* For the calls that a dead device fails. */
static void attempt(cl_int code)
{
    if (code != CL_SUCCESS && !ignores_errors)
        exit(1);
}

/* A command's wait list, and where its event goes. */
struct order {
    cl_uint count;
    cl_event list[3], *out;
};

#define ORDER(order) (order).count, (order).count ? (order).list : NULL, (order).out

static struct order choose_order(struct queue *queue)
{
    struct order order = {0};
    for (int i = 0; i < 2 && event_count && below(4) == 0; i++) {
        const struct event *earlier = &events[below(event_count)];
        if (earlier->handle) {
            order.list[order.count++] = earlier->handle;
            queue->gates |= earlier->gates;
        }
    }
    if (gate_count && below(6) == 0) {
        int gate = below(gate_count);
        order.list[order.count++] = gates[gate];
        queue->gates |= 1U << gate;
    }
    if (below(2)) {
        events[event_count].gates = queue->gates;
        order.out = &events[event_count++].handle;
    }
    return order;
}

/* Each command has a buffer of its own, so that the fault is the program's only mistake. */
static void launch(struct queue *queue, bool faults)
{
    cl_kernel kernel = kernels[below(2)];
    cl_mem data = buffers[buffers_used++];
    cl_int count = faults ? FAR_COUNT : 0;
    struct order order = choose_order(queue);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof count, &count));
    launches++;
    if (faults)
        helper_print("planted", launches);
    attempt(clEnqueueNDRangeKernel(queue->handle, kernel, 1, NULL, &(size_t){1}, NULL, ORDER(order)));
}

static void transfer(struct queue *queue, int step)
{
    static cl_int host[MOST_STEPS];
    cl_mem data = buffers[buffers_used++];
    struct order order = choose_order(queue);
    cl_bool blocking = below(3) == 0 && !(queue->gates & closed_gates);
    if (below(2))
        attempt(clEnqueueReadBuffer(queue->handle, data, blocking, 0, 4, &host[step], ORDER(order)));
    else
        attempt(clEnqueueWriteBuffer(queue->handle, data, blocking, 0, 4, &host[step], ORDER(order)));
}

static void marker(struct queue *queue)
{
    struct order order = choose_order(queue);
    attempt(
        (below(2) ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(queue->handle, ORDER(order)));
}

static void flush_all(void)
{
    for (int i = 0; i < queue_count; i++)
        attempt(clFlush(queues[i].handle));
}

static void use_event(struct event *event)
{
    cl_int status = CL_COMPLETE;
    int use = below(3);
    if (!event->handle)
        return;
    if (use == 0 && !(event->gates & closed_gates)) {
        attempt(clWaitForEvents(1, &event->handle));
    } else if (use == 1) {
        attempt(
            clGetEventInfo(event->handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
        attempt(status < 0 ? status : CL_SUCCESS);
    } else {
        attempt(clReleaseEvent(event->handle));
        event->handle = NULL;
    }
}

static void open_gate(int gate)
{
    if (closed_gates >> gate & 1)
        attempt(clSetUserEventStatus(gates[gate], CL_COMPLETE));
    closed_gates &= ~(1U << gate);
}

static void take_step(int step)
{
    struct queue *queue = &queues[below(queue_count)];
    int choice = below(20);
    if (choice < 9)
        launch(queue, false);
    else if (choice < 12)
        transfer(queue, step);
    else if (choice < 14)
        marker(queue);
    else if (choice < 15)
        attempt(clFlush(queue->handle));
    else if (choice < 16 && !(queue->gates & closed_gates))
        attempt(clFinish(queue->handle));
    else if (choice < 19 && event_count)
        use_event(&events[below(event_count)]);
    else if (gate_count)
        open_gate(below(gate_count));
}

/* By a blocking read, clFinish or an event, in any order of the queues. */
static void await_all(void)
{
    int way = below(3), first = below(queue_count);
    for (int i = 0; i < queue_count; i++) {
        cl_command_queue queue = queues[(first + i) % queue_count].handle;
        cl_event last = NULL;
        float value;
        attempt(clEnqueueBarrierWithWaitList(queue, 0, NULL, &last));
        attempt(way == 0   ? helper_read(queue, buffers[buffers_used++], &value)
                : way == 1 ? clFinish(queue)
                : last     ? clWaitForEvents(1, &last)
                           : CL_SUCCESS);
    }
}

/* The buffers are made first, since a dead device makes none. */
static void set_up(void)
{
    cl_program program = probe_program(source, NULL);
    kernels[0] = probe_kernel(program, "poke");
    kernels[1] = probe_kernel(program, "peek");
    queue_count = below(2) ? 1 : 2 + below(MOST_QUEUES - 1);
    for (int i = 0; i < queue_count; i++)
        queues[i].handle = helper_queue(below(4) ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    gate_count = below(4) ? 0 : 1 + below(MOST_GATES);
    for (int i = 0; i < gate_count; i++)
        gates[i] = helper_user_event();
    closed_gates = (1U << gate_count) - 1;
    ignores_errors = below(2);
    for (int i = 0; i < MOST_STEPS + MOST_QUEUES; i++)
        buffers[i] = probe_buffer(64);
    helper_print("gates", gate_count);
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    srand48((long)probe.number * 2654435761);
    set_up();
    int steps = 1 + below(MOST_STEPS), planted = below(steps);
    for (int step = 0; step < steps; step++)
        if (step == planted)
            launch(&queues[below(queue_count)], !probe.fixed);
        else
            take_step(step);
    for (int i = 0; i < gate_count; i++)
        open_gate(i);
    flush_all();
    if (probe.fixed || below(32))
        await_all();
    else
        while (clblame_active() && !clblame_errors())
            helper_sleep(0.005);
    return 0;
}
