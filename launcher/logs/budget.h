/* The memory that is held for what logs say, so that a report of any size fits. */
#ifndef LOGS_BUDGET_H
#define LOGS_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

void budget_spend(size_t bytes);
/* Some room is kept for errors, which get it while this is set. */
void budget_open_reserve(bool open);
bool budget_has_room(void);

#endif
