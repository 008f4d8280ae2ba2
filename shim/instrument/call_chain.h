/* The calls that lead from a kernel to one of its sites. A twin does not record them, so they are worked out
 * from the calls that the source has, and what they leave open stays open. */
#ifndef INSTRUMENT_CALL_CHAIN_H
#define INSTRUMENT_CALL_CHAIN_H

#include "instrument/twin.h"

enum { MOST_CHAIN_LINKS = 24, MOST_CHAIN_CHOICES = 4 };

/* The calls of one function that can have been on the way. They point into the twin. */
struct chain_link {
    unsigned count;    /* 1 if the call is known; it may be more than are listed */
    bool skips_others; /* it is not known which functions were between this one and the link before */
    struct protocol_call choices[MOST_CHAIN_CHOICES];
};

struct call_chain {
    unsigned count;
    struct chain_link at[MOST_CHAIN_LINKS]; /* the innermost first, and the kernel's last */
};

/* `argument` is the position of the kernel's argument that the site touched, or -1. */
void call_chain_find(struct call_chain *chain, const struct twin *twin, const char *kernel,
                     const char *function, int64_t argument);

#endif
