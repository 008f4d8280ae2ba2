/* What a worker may do next, and the loop that picks. */
#include "workload.h"

enum { HEAVIEST = 60 };

/* splitmix64 */
static unsigned draw(struct worker *worker, unsigned sides)
{
    uint64_t bits = worker->rng += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (bits ^ bits >> 31) % sides;
}

static cl_command_queue new_queue(struct worker *worker)
{
    return shared_state_queue(worker->shared, !(workload.features & FEATURE_OUT_OF_ORDER) || draw(worker, 2));
}

static void launch_own(struct worker *worker, cl_mem buffer, cl_event after, cl_event *done)
{
    worker->launches--;
    launch(worker->shared, (struct order){worker->queue, worker->kernel, buffer, after, done});
}

static void launch_several(struct worker *worker)
{
    for (unsigned left = 1 + draw(worker, 4); left > 0; left--)
        launch_own(worker, worker->shared->tally, NULL, NULL);
}

static void launch_on_brief_buffer(struct worker *worker)
{
    cl_mem buffer = shared_state_buffer(worker->shared);
    launch_own(worker, buffer, NULL, NULL);
    EXPECT(clReleaseMemObject(buffer));
}

static void launch_and_look(struct worker *worker)
{
    cl_event done;
    cl_int status;
    launch_own(worker, worker->shared->tally, NULL, &done);
    unsigned look = draw(worker, 4);
    if (look == 0)
        EXPECT(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    if (look == 1 && !worker->blocker)
        EXPECT(clWaitForEvents(1, &done));
    EXPECT(clReleaseEvent(done));
}

static void replace_kernel(struct worker *worker)
{
    EXPECT(clReleaseKernel(worker->kernel));
    worker->kernel = shared_state_kernel(worker->shared);
}

static void transfer(struct worker *worker)
{
    static const cl_int seven = 7;
    cl_int found;
    cl_mem buffer = shared_state_buffer(worker->shared);
    EXPECT(clEnqueueWriteBuffer(worker->queue, buffer, CL_FALSE, 0, sizeof seven, &seven, 0, NULL, NULL));
    EXPECT(clEnqueueBarrierWithWaitList(worker->queue, 0, NULL, NULL));
    if (!worker->blocker && draw(worker, 2))
        EXPECT(clEnqueueReadBuffer(worker->queue, buffer, CL_TRUE, 0, sizeof found, &found, 0, NULL, NULL));
    EXPECT(clReleaseMemObject(buffer));
}

static void flush_or_finish(struct worker *worker)
{
    EXPECT(worker->blocker || draw(worker, 2) ? clFlush(worker->queue) : clFinish(worker->queue));
}

static void await_leftover(struct worker *worker)
{
    if (!worker->leftover)
        return;
    EXPECT(clWaitForEvents(1, &worker->leftover));
    EXPECT(clReleaseEvent(worker->leftover));
}

static void replace_queue(struct worker *worker)
{
    if (worker->blocker)
        return;
    await_leftover(worker);
    CHECK(clEnqueueMarkerWithWaitList(worker->queue, 0, NULL, &worker->leftover));
    EXPECT(clReleaseCommandQueue(worker->queue));
    worker->queue = new_queue(worker);
}

/* Takes what another thread left, leaves an event and a buffer, and launches behind the one taken. */
static void hand_over(struct worker *worker)
{
    struct shared_state *shared = worker->shared;
    cl_event own_event;
    cl_mem own_buffer = shared_state_buffer(shared);
    launch_own(worker, own_buffer, NULL, &own_event);
    EXPECT(clFlush(worker->queue));
    EXPECT(clRetainEvent(own_event));
    pthread_mutex_lock(&shared->lock);
    cl_event event = shared->offered_event;
    cl_mem buffer = shared->offered_buffer;
    shared->offered_event = own_event;
    shared->offered_buffer = own_buffer;
    pthread_mutex_unlock(&shared->lock);
    EXPECT(clReleaseEvent(own_event));
    if (!event)
        return;
    launch_own(worker, buffer, event, NULL);
    EXPECT(clReleaseEvent(event));
    EXPECT(clReleaseMemObject(buffer));
}

static void launch_from_callback(cl_event event, cl_int status, void *data)
{
    struct shared_state *shared = data;
    cl_kernel kernel = shared_state_kernel(shared);
    (void)status;
    launch(shared, (struct order){shared->callback_queue, kernel, shared->tally});
    EXPECT(clReleaseKernel(kernel));
    EXPECT(clReleaseEvent(event));
    workload.callbacks_due--;
}

static void launch_with_callback(struct worker *worker)
{
    cl_event done;
    launch_own(worker, worker->shared->tally, NULL, &done);
    workload.callbacks_due++;
    CHECK(clSetEventCallback(done, CL_COMPLETE, launch_from_callback, worker->shared));
}

static cl_event new_blocker(const struct worker *worker)
{
    cl_int code;
    cl_event blocker = clCreateUserEvent(worker->shared->context, &code);
    probe_check(code, "clCreateUserEvent");
    return blocker;
}

static void set_blocker(struct worker *worker)
{
    if (!worker->blocker)
        return;
    EXPECT(clSetUserEventStatus(worker->blocker, CL_COMPLETE));
    EXPECT(clReleaseEvent(worker->blocker));
    worker->blocker = NULL;
}

static void launch_behind_blocker(struct worker *worker)
{
    if (!worker->blocker)
        worker->blocker = new_blocker(worker);
    launch_own(worker, worker->shared->tally, worker->blocker, NULL);
}

/* On a queue and buffer of its own: what becomes of commands behind a cancelled one is up to the driver. */
static void launch_and_cancel(struct worker *worker)
{
    struct shared_state *shared = worker->shared;
    struct order order = {shared_state_queue(shared, true), worker->kernel, shared_state_buffer(shared),
                          new_blocker(worker), .cancelled = true};
    launch(shared, order);
    EXPECT(clSetUserEventStatus(order.after, -1));
    EXPECT(clReleaseEvent(order.after));
    EXPECT(clReleaseMemObject(order.buffer));
    EXPECT(clReleaseCommandQueue(order.queue));
}

static void visit_brief_context(struct worker *worker)
{
    struct shared_state shared;
    if (worker->blocker || !shared_state_open(&shared))
        return;
    cl_kernel kernel = shared_state_kernel(&shared);
    launch(&shared, (struct order){shared.common_queue, kernel, shared.tally});
    EXPECT(clReleaseKernel(kernel));
    shared_state_close(&shared);
}

static void launch_on_common_queue(struct worker *worker)
{
    struct shared_state *shared = worker->shared;
    launch(shared, (struct order){shared->common_queue, worker->kernel, shared->tally});
    if (!worker->blocker && draw(worker, 8) == 0)
        EXPECT(clFinish(shared->common_queue));
}

static void fork_idle(struct worker *worker)
{
    forks_spawn(worker, false);
}

static void fork_calling(struct worker *worker)
{
    forks_spawn(worker, true);
}

static const struct action {
    unsigned weight; /* out of HEAVIEST */
    unsigned needs;
    void (*run)(struct worker *);
} actions[] = {
    {60, 0, launch_several},
    {30, 0, launch_on_brief_buffer},
    {30, 0, launch_and_look},
    {10, 0, replace_kernel},
    {15, 0, transfer},
    {15, 0, flush_or_finish},
    {10, FEATURE_QUEUES, replace_queue},
    {20, FEATURE_HANDOVER, hand_over},
    {20, FEATURE_CALLBACKS, launch_with_callback},
    {8, FEATURE_BLOCKERS, launch_behind_blocker},
    {30, FEATURE_BLOCKERS, set_blocker},
    {3, FEATURE_BLOCKERS, launch_and_cancel},
    {1, FEATURE_CONTEXTS, visit_brief_context},
    {40, FEATURE_SHARED_QUEUE, launch_on_common_queue},
    {1, FEATURE_FORKS, fork_idle},
    {1, FEATURE_CALLING_FORKS, fork_calling},
};

static void act(struct worker *worker)
{
    const struct action *action = &actions[draw(worker, sizeof actions / sizeof *actions)];
    if ((workload.features & action->needs) == action->needs && draw(worker, HEAVIEST) < action->weight)
        action->run(worker);
}

void *actions_run(void *argument)
{
    struct worker *worker = argument;
    worker->queue = new_queue(worker);
    worker->kernel = shared_state_kernel(worker->shared);
    while (worker->launches > 0 && !workload.dead)
        act(worker);
    set_blocker(worker);
    await_leftover(worker);
    EXPECT(clFinish(worker->queue));
    EXPECT(clReleaseKernel(worker->kernel));
    EXPECT(clReleaseCommandQueue(worker->queue));
    return NULL;
}
