/* A library that sits between clblame and the loader, to stand for a thread that is descheduled just as
 * the driver returns. */
#ifndef DAWDLE_H
#define DAWDLE_H

/* Runs once, when the driver has taken the next task or blocking read and before clblame hears of it. */
void dawdle_after_next_command(void (*meanwhile)(void));

#endif
