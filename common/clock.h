/* Monotonic time in nanoseconds. */
#ifndef COMMON_CLOCK_H
#define COMMON_CLOCK_H

#include <stdint.h>

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

uint64_t clock_now(void);

/* Unlike nanosleep, this is no cancellation point. A signal may cut it short. */
void clock_sleep(uint64_t nanoseconds);

#endif
