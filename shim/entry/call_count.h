/* Counts the program's calls, for the summary. */
#ifndef ENTRY_CALL_COUNT_H
#define ENTRY_CALL_COUNT_H

#include <stdint.h>

void call_count_add(void);
uint64_t call_count_total(void);
void call_count_reset(void);

#endif
