/* A library that sits between clblame and the loader, to stand for a thread that is descheduled just as
 * the driver returns. */
#ifndef DELAY_H
#define DELAY_H

/* Runs once, when the driver has taken the next task or blocking read and before clblame hears of it. */
void delay_after_next_command(void (*meanwhile)(void));

#endif
