/* Numbers for launches and commands. Both come from counters, until threads turn out to compete for those.
 * From then on a thread takes its launch numbers in blocks, and the clock puts commands in order. */
#ifndef HISTORY_NUMBERS_H
#define HISTORY_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* From 1, and unique in the process. */
uint64_t numbers_next_launch(void);
uint64_t numbers_launch_count(void);
/* From now on, launches are numbered in their order, with no gaps. */
void numbers_keep_in_order(void);
/* 0 unless there has been a launch since this thread last asked; otherwise a number that stands for that. */
uint64_t numbers_new_launches(void);

/* A sequence number above `least`, and above those of all commands whose enqueue has returned. */
uint64_t numbers_next_command(uint64_t least);
uint64_t numbers_command_count(void);
/* Whether a sequence number is the count of commands up to it. */
bool numbers_is_count(uint64_t sequence);

#endif
