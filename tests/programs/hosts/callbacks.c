/* Calls OpenCL from callbacks. PoCL runs those for builds and destructors inside the program's own
 * call, and those for events on a worker thread. */
#include "job.h"

#include <semaphore.h>

static struct job job;
static sem_t called_back;

static void CL_CALLBACK on_built(cl_program program, void *unused)
{
    (void)unused;
    cl_uint devices = 0;
    MUST(&job, clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL);
    sem_post(&called_back);
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)unused;
    host_say("event status %d", status);
    MUST(&job, clReleaseMemObject, job_buffer(&job, CL_MEM_READ_WRITE));
    sem_post(&called_back);
}

static void CL_CALLBACK on_destroyed(cl_mem buffer, void *other_buffer)
{
    (void)buffer;
    MUST(&job, clReleaseMemObject, other_buffer);
    sem_post(&called_back);
}

int main(void)
{
    sem_init(&called_back, 0, 0);
    job = job_open(NULL);
    const char *source = job_source;
    cl_program program = CALL(&job, clCreateProgramWithSource, job.context, 1, &source, NULL, NULL);
    MUST(&job, clBuildProgram, program, 1, &job.device, "", on_built, NULL);
    sem_wait(&called_back);
    MUST(&job, clReleaseProgram, program);

    size_t size = JOB_ITEMS;
    cl_event blocker = CALL(&job, clCreateUserEvent, job.context, NULL);
    cl_event done = NULL;
    MUST(&job, clEnqueueNDRangeKernel, job.queue, job.kernel, 1, NULL, &size, &size, 1, &blocker, &done);
    MUST(&job, clSetEventCallback, done, CL_COMPLETE, on_complete, NULL);
    MUST(&job, clSetUserEventStatus, blocker, CL_COMPLETE);
    sem_wait(&called_back);
    MUST(&job, clReleaseEvent, blocker);
    MUST(&job, clReleaseEvent, done);

    cl_mem first = job_buffer(&job, CL_MEM_READ_WRITE);
    MUST(&job, clSetMemObjectDestructorCallback, first, on_destroyed, job_buffer(&job, CL_MEM_READ_WRITE));
    MUST(&job, clReleaseMemObject, first);
    sem_wait(&called_back);
    job_step(&job);
    job_close(&job);
    return 0;
}
