/* Kills the device and prints what the driver says afterwards, for the tests of the test driver.
 *
 * alone:         the queue is the only busy one.
 * out-of-order:  the same, on such a queue.
 * older:         another queue of the context has an older unfinished command.
 * hang:          asks one more question after the error, and is ended by SIGALRM if that blocks. */
#include "helper.h"

#include <semaphore.h>
#include <unistd.h>

enum { LAUNCHES = 6, BAD = 3 };

static cl_event events[LAUNCHES];
static cl_int callback_status[LAUNCHES];
static sem_t callbacks_run;

static void note_status(cl_event event, cl_int status, void *slot)
{
    (void)event;
    *(cl_int *)slot = status;
    sem_post(&callbacks_run);
}

static void note_error(const char *message, const void *detail, size_t size, void *data)
{
    (void)detail, (void)size, (void)data;
    printf("context_callback=%s\n", message);
}

static void print_list(const char *name, const cl_int values[LAUNCHES])
{
    printf("%s=", name);
    for (int i = 0; i < LAUNCHES; i++)
        printf("%d%c", values[i], i + 1 < LAUNCHES ? ' ' : '\n');
}

/* Each launch is followed by a mark: a read of its number, which shows on the host once it has run. */
static void launch_all(cl_command_queue queue, cl_int marks[LAUNCHES])
{
    cl_int numbers[LAUNCHES] = {1, 2, 3, 4, 5, 6};
    cl_mem table = probe_buffer(sizeof numbers);
    CHECK(clEnqueueWriteBuffer(queue, table, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL));
    cl_kernel good = helper_scatter(NULL, 0), bad = helper_scatter(NULL, FAR_OFFSET);
    for (int i = 0; i < LAUNCHES; i++) {
        helper_launch(queue, i == BAD ? bad : good, NULL, &events[i]);
        CHECK(clSetEventCallback(events[i], CL_COMPLETE, note_status, &callback_status[i]));
        CHECK(clEnqueueReadBuffer(queue, table, CL_FALSE, 4 * i, 4, &marks[i], 0, NULL, NULL));
    }
}

static void question_events(void)
{
    cl_int statuses[LAUNCHES], profiles[LAUNCHES], waits[LAUNCHES], status;
    cl_ulong time;
    for (int i = 0; i < LAUNCHES; i++) {
        statuses[i] = clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, 0);
        profiles[i] = clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
        waits[i] = clWaitForEvents(1, &events[i]);
        sem_wait(&callbacks_run);
    }
    print_list("statuses", statuses);
    print_list("profiles", profiles);
    print_list("waits", waits);
    print_list("callbacks", callback_status);
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "alone out-of-order older hang");
    sem_init(&callbacks_run, 0, 0);
    cl_context own = probe.context;
    probe.context = clCreateContext(NULL, 1, &probe.device, note_error, NULL, NULL);
    cl_command_queue foreign_queue = helper_queue(0);
    cl_mem foreign_buffer = probe_buffer(64);
    probe.context = own;

    cl_command_queue_properties order = probe_is("out-of-order") ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    cl_command_queue queue = helper_queue(order | CL_QUEUE_PROFILING_ENABLE);
    if (probe_is("older"))
        helper_launch(probe.queue, helper_scatter(NULL, 0), helper_user_event(), NULL);
    static cl_int marks[LAUNCHES];
    launch_all(queue, marks);
    helper_print("finish", clFinish(queue));
    if (probe_is("hang"))
        alarm(1);
    question_events();

    float first = -1;
    helper_print("later_launch", clEnqueueTask(queue, helper_scatter(NULL, 0), 0, NULL, NULL));
    helper_print("foreign_read", helper_read(foreign_queue, foreign_buffer, &first));
    cl_int code;
    clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code);
    helper_print("new_context", code);
    helper_sleep(0.1);
    print_list("marks", marks);
    printf("foreign_data=%g\n", first);
    return 0;
}
