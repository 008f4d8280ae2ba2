/* A signal that may end the process, as its handler saw it, and whose code it struck. */
#ifndef BLAME_CRASH_H
#define BLAME_CRASH_H

#include "blame/current_call.h"

enum { CRASH_MOST_FRAMES = 32 };

struct crash {
    int signal;
    bool from_outside;     /* it was sent, and the code that it interrupted has done nothing wrong */
    bool only_if_fatal;    /* a handler of the program may yet deal with a fault in the program's own code */
    const void *code;      /* the instruction, or NULL on an unknown processor */
    const void *stack;     /* the stack pointer, likewise */
    const void *stack_top; /* of a driver's thread that has a signal stack of ours, or NULL */
    const void *address;   /* of a bad access; has_address tells NULL from none */
    bool has_address;
    struct thread_state thread;
    struct current_call call;
    void (*before_report)(void); /* may be NULL */
};

/* From the instruction outwards. The stack may end early, in code that has no unwinding tables. */
struct crash_frames {
    int count;
    void *at[CRASH_MOST_FRAMES];
};

#endif
