/* Stands in for clock_now, through the linker's --wrap. With INJECT_STOPPED_CLOCK=1, time passes for
 * clblame only when the program says so, and a busy machine cannot make a command look slow. */
#include "common/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

uint64_t __real_clock_now(void);
uint64_t __wrap_clock_now(void);
__attribute__((visibility("default"))) void clblame_test_advance_clock(unsigned milliseconds);

static _Atomic uint64_t stopped_at; /* 0 while the clock runs */

__attribute__((constructor(101))) static void stop_clock(void)
{
    if (getenv("INJECT_STOPPED_CLOCK"))
        stopped_at = __real_clock_now();
}

void clblame_test_advance_clock(unsigned milliseconds)
{
    stopped_at += milliseconds * MILLISECOND;
}

uint64_t __wrap_clock_now(void)
{
    return stopped_at ? stopped_at : __real_clock_now();
}
