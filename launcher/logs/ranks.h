/* A set of the ranks of a parallel job. Zeroed, it is empty. */
#ifndef LOGS_RANKS_H
#define LOGS_RANKS_H

#include "common/strbuf.h"

struct ranks {
    unsigned char *bits;
    uint32_t room, count;
};

/* False if there is no room for it. */
bool ranks_add(struct ranks *ranks, uint64_t rank);
/* Adds "rank 3", or "ranks 0-5, 9". */
void ranks_describe(struct strbuf *out, const struct ranks *ranks);

#endif
