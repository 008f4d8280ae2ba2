#include "logs/budget.h"

enum { BUDGET = 36 << 20, RESERVE = 16 << 20, OVERHEAD = 80 };

static size_t spent, limit = BUDGET;

void budget_spend(size_t bytes)
{
    spent += bytes + OVERHEAD;
}

void budget_open_reserve(bool open)
{
    limit = BUDGET + (open ? RESERVE : 0);
}

bool budget_has_room(void)
{
    return spent < limit;
}
