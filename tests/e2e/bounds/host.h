/* What the host programs of these tests share. Any failure ends the program. */
#ifndef TESTS_BOUNDS_HOST_H
#define TESTS_BOUNDS_HOST_H

#include <CL/cl.h>
#include <stdint.h>

struct host {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

#define CHECK(code) host_check((code), #code, __LINE__)

void host_check(cl_int code, const char *what, int line);
/* The first device of the platform whose name contains $PROBE_PLATFORM. */
struct host host_open(void);
void host_close(const struct host *host);

char *host_read_file(const char *path);
cl_program host_source(const struct host *host, const char *source);
/* Like CHECK, and prints the build log. */
void host_check_build(const struct host *host, cl_program program, cl_int code);
cl_program host_build(const struct host *host, const char *source, const char *options);
cl_kernel host_kernel(cl_program program, const char *name);

/* Holds the ints 0, step, 2 * step and so on. */
cl_mem host_buffer(const struct host *host, size_t bytes, int step);
cl_mem host_buffer_with(const struct host *host, cl_mem_flags access, size_t bytes, int step);
uint64_t host_hash(const struct host *host, cl_mem buffer);

#endif
