#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

void *allocate(size_t size)
{
    int saved = errno;
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        abort();
    errno = saved;
    return memory;
}

void *duplicate(const void *data, size_t size)
{
    return size ? memcpy(allocate(size), data, size) : NULL;
}

void start_thread(void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL) != 0)
        abort();
    pthread_detach(thread);
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

cl_int refuse(cl_int code)
{
    errno = EDOM;
    return code;
}

void *refuse_creation(cl_int *code_out, cl_int code)
{
    refuse(code);
    if (code_out)
        *code_out = code;
    return NULL;
}

cl_int answer(const void *data, size_t length, REPLY)
{
    if (value && size < length)
        return refuse(CL_INVALID_VALUE);
    if (value && length)
        memcpy(value, data, length);
    if (size_out)
        *size_out = length;
    return CL_SUCCESS;
}
