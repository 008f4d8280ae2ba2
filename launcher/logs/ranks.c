#include "logs/ranks.h"

#include "cli/messages.h"
#include "logs/budget.h"

#include <stdlib.h>

enum { MOST_RANKS = 1 << 24, MOST_PARTS_SHOWN = 16, SMALL = 8192 };

static bool has(const struct ranks *ranks, uint32_t rank)
{
    return rank < ranks->room && ranks->bits[rank / 8] >> rank % 8 & 1;
}

bool ranks_add(struct ranks *ranks, uint64_t rank)
{
    if (rank >= ranks->room) {
        if (rank >= MOST_RANKS || (rank >= SMALL && !budget_has_room()))
            return false;
        uint32_t room = (rank / 256 + 1) * 256;
        ranks->bits = allocated(realloc(ranks->bits, room / 8));
        memset(ranks->bits + ranks->room / 8, 0, (room - ranks->room) / 8);
        budget_spend((room - ranks->room) / 8);
        ranks->room = room;
    }
    ranks->count += !has(ranks, rank);
    ranks->bits[rank / 8] |= 1 << rank % 8;
    return true;
}

void ranks_describe(struct strbuf *out, const struct ranks *ranks)
{
    strbuf_add(out, ranks->count == 1 ? "rank " : "ranks ");
    uint32_t shown = 0;
    for (uint32_t first = 0, parts = 0; first < ranks->room && parts < MOST_PARTS_SHOWN; first++) {
        if (!has(ranks, first))
            continue;
        uint32_t last = first;
        while (has(ranks, first + 2) && has(ranks, last + 1))
            last++;
        strbuf_printf(out, "%s%u", parts++ ? ", " : "", first);
        if (last > first)
            strbuf_printf(out, "-%u", last);
        shown += last - first + 1;
        first = last;
    }
    if (shown < ranks->count)
        strbuf_printf(out, " and %u more", ranks->count - shown);
}
