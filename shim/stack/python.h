/* The Python frames of the current thread, through CPython's public functions, found at run time. */
#ifndef STACK_PYTHON_H
#define STACK_PYTHON_H

#include <stdbool.h>

struct script_frame {
    const char *function, *file;
    int line;
};

/* Whether the process runs a CPython whose frames can be read. */
extern bool python_present;

void python_setup(void);

/* Fills frames, innermost first, leaving out pyopencl's own at the top. The frames last for ever.
 * Without the interpreter lock it returns 0, unless may_wait allows taking the lock. */
int python_trace(const struct script_frame **frames, int most, bool may_wait);

#endif
