#include "unit.h"

#include "blame/device_loss.h"
#include "history/history.h"

#include <errno.h>
#include <pthread.h>

static unsigned questions, questions_under_lock;

/* With no thread to do it, the questioning falls to the caller. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    (void)thread, (void)attributes, (void)body, (void)argument;
    return EAGAIN;
}

static cl_int answer_failed(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
    (void)event, (void)name, (void)size, (void)size_ret;
    questions++;
    questions_under_lock += lock_depth > 0;
    *(cl_int *)value = CL_OUT_OF_RESOURCES;
    return CL_SUCCESS;
}

static cl_int fail_wait(cl_uint count, const cl_event *events)
{
    (void)count, (void)events;
    questions_under_lock += lock_depth > 0;
    return CL_OUT_OF_RESOURCES;
}

TEST(the_driver_is_questioned_with_no_lock_held)
{
    static struct driver driver = {.clGetEventInfo = answer_failed, .clWaitForEvents = fail_wait};
    static struct device device = {.platform = (cl_platform_id)&device, .limits.name = "Card"};
    static struct context context = {.driver = &driver};
    static struct queue queue = {.object.context = &context, .device = &device, .in_order = true};
    struct open_command recording;
    device.traits = traits_of("", false, true);
    history_open_queue(&queue);
    history_begin(&recording, &(struct enqueue){COMMAND_OPAQUE, .queue = &queue},
                  &(struct command_facts){.call = "clEnqueueThing"}, false);
    history_end(&recording, OUTCOME_ENQUEUED, (cl_event)&queue, NULL);

    assert_true(device_loss_investigate(device.platform, (struct symptom){{"clFinish"}, CL_OUT_OF_RESOURCES},
                                        CLUE_NONE));
    assert_contains(unit_log(), "the clEnqueueThing command died on the device");
    assert_true(questions > 0);
    assert_int_equal(questions_under_lock, 0);
}
