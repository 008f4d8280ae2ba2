#include "common/clock.h"

#include <pthread.h>
#include <time.h>

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

void clock_sleep(uint64_t nanoseconds)
{
    struct timespec span = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
    int cancel;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    nanosleep(&span, NULL);
    pthread_setcancelstate(cancel, NULL);
}
