/* Prints reference counts and the moments at which objects die. A reference that clblame holds,
 * directly or through an event of its own, shows in both. */
#include "job.h"

#include <string.h>

#define REFERENCES(query, object, name)                                                  \
    __extension__({                                                                      \
        cl_uint references = 0;                                                          \
        EXPECT(query(object, name, sizeof references, &references, NULL) == CL_SUCCESS); \
        references;                                                                      \
    })

static void say_counts(const struct job *job, const char *moment)
{
    host_settle();
    host_say("counts %s: context %u, queue %u, program %u, kernel %u, buffer %u", moment,
             REFERENCES(clGetContextInfo, job->context, CL_CONTEXT_REFERENCE_COUNT),
             REFERENCES(clGetCommandQueueInfo, job->queue, CL_QUEUE_REFERENCE_COUNT),
             REFERENCES(clGetProgramInfo, job->program, CL_PROGRAM_REFERENCE_COUNT),
             REFERENCES(clGetKernelInfo, job->kernel, CL_KERNEL_REFERENCE_COUNT),
             REFERENCES(clGetMemObjectInfo, job->buffer, CL_MEM_REFERENCE_COUNT));
}

static void count_references(char **words)
{
    (void)words;
    struct job job = job_open(NULL);
    say_counts(&job, "at first");
    for (int i = 0; i < 5; i++)
        job_launch(&job, job.kernel);
    MUST(&job, clFinish, job.queue);
    say_counts(&job, "after clFinish");

    job_launch(&job, job.kernel);
    job_sum(&job, job.buffer);
    say_counts(&job, "after a blocking read");

    size_t size = JOB_ITEMS;
    cl_event done = NULL;
    job_launch(&job, job.kernel);
    MUST(&job, clEnqueueNDRangeKernel, job.queue, job.kernel, 1, NULL, &size, &size, 0, NULL, &done);
    MUST(&job, clWaitForEvents, 1, &done);
    say_counts(&job, "after clWaitForEvents");
    host_say("counts of the event: %u", REFERENCES(clGetEventInfo, done, CL_EVENT_REFERENCE_COUNT));
    MUST(&job, clReleaseEvent, done);
    job_close(&job);
}

static void CL_CALLBACK on_buffer_gone(cl_mem buffer, void *unused)
{
    (void)buffer;
    (void)unused;
    host_say("destroyed the buffer");
}

static void CL_CALLBACK on_context_gone(cl_context context, void *unused)
{
    (void)context;
    (void)unused;
    host_say("destroyed the context");
}

/* Words: how the program learns that the launches are over: "finish", "read" or "never". */
static void watch_destructors(char **words)
{
    struct job job = job_open(NULL);
    MUST(&job, clSetMemObjectDestructorCallback, job.buffer, on_buffer_gone, NULL);
    MUST(&job, clSetContextDestructorCallback, job.context, on_context_gone, NULL);
    for (int i = 0; i < 5; i++)
        job_launch(&job, job.kernel);
    if (strcmp(words[0], "finish") == 0)
        MUST(&job, clFinish, job.queue);
    else if (strcmp(words[0], "read") == 0)
        job_sum(&job, job.buffer);
    else
        MUST(&job, clFlush, job.queue);
    host_settle();
    job_close(&job);
    host_say("closed");
}

int main(int argc, char **argv)
{
    static const struct variant variants[] = {{"counts", count_references},
                                              {"destructors", watch_destructors}};
    (void)argc;
    return host_run_variant(variants, COUNT_OF(variants), argv);
}
