/* Finds libclblame.so from where this command is, and puts it into LD_PRELOAD. */
#ifndef RUN_PRELOAD_H
#define RUN_PRELOAD_H

/* Exits with a message if it cannot. */
void preload_set(void);

#endif
