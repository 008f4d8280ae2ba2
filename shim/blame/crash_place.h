/* Tells whose code crashed. */
#ifndef BLAME_CRASH_PLACE_H
#define BLAME_CRASH_PLACE_H

#include "blame/crash.h"
#include "common/phrase.h"

struct crash_place {
    enum { CRASH_IN_PROGRAM, CRASH_IN_CLBLAME, CRASH_IN_KERNEL, CRASH_IN_DRIVER } owner;
    int frame;            /* the first that is not a system library's */
    struct phrase kernel; /* empty if not known; a long name may be cut short */
};

/* For a copy of the process on the signal handler's stack. Unwinding takes the dynamic linker's lock. */
void crash_place_unwind(const struct crash *crash, struct crash_frames *frames);

/* For a copy of the process. */
struct crash_place crash_place_find(const struct crash *crash, const struct crash_frames *frames);

/* Whether the bad access was one to the thread's stack, past its end. */
bool crash_place_overflowed_stack(const struct crash *crash);

/* Also for the compiler that a driver has loaded. */
bool crash_place_is_driver(const struct module *module);

#endif
