/* A small, correct OpenCL job that says which calls it makes, so that a test can compare them with
 * what clblame saw. With JOB_LINKED the calls are linked; without, each is looked up by dlsym. */
#ifndef JOB_H
#define JOB_H

#include "host.h"

#include <CL/cl.h>

#ifdef JOB_LINKED
#define JOB_FUNCTION(job, name) ((void)(job), name)
#else
#define JOB_FUNCTION(job, name) ((__typeof__(&(name)))host_symbol((job)->loader, #name))
#endif
#define CALL(job, name, ...) (host_say("call " #name), JOB_FUNCTION(job, name)(__VA_ARGS__))
#define MUST(job, name, ...) EXPECT(CALL(job, name, __VA_ARGS__) == CL_SUCCESS)

enum { JOB_ITEMS = 64, JOB_BYTES = JOB_ITEMS * sizeof(cl_int) };

/* Defines twice(global int *data, int count). Every host shares it, so PoCL compiles it once. */
extern const char *const job_source;

struct job {
    void *loader;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
};

/* Finds the first device of the platform that PROBE_PLATFORM names, and nothing more. */
struct job job_find(void *loader);
/* Creates the objects on job->device. The buffer holds JOB_ITEMS ones, and the arguments are set. */
void job_prepare(struct job *job);
/* job_find, then job_prepare. */
struct job job_open(void *loader);
void job_close(const struct job *job);

cl_mem job_buffer(const struct job *job, cl_mem_flags flags);
cl_kernel job_kernel(const struct job *job, const char *name);
void job_bind(const struct job *job, cl_kernel kernel, cl_mem buffer);
void job_launch(const struct job *job, cl_kernel kernel);
/* Reads JOB_ITEMS numbers and prints "sum N". */
void job_sum(const struct job *job, cl_mem buffer);

/* Launches the job's kernel on its buffer and prints the sum. */
void job_step(const struct job *job);
/* Opens, steps and closes. */
void job_run(void *loader);
/* Asks for a kernel that does not exist: an error finding that harms nothing. */
void job_misspell(const struct job *job);

#endif
