/* The stacks of the threads that a driver starts. PoCL keeps the variables of a whole group on one, and those
 * of a twin can be several times the original's. It takes the default size, so that is raised while it may
 * start them. */
#ifndef BASE_DRIVER_STACKS_H
#define BASE_DRIVER_STACKS_H

#include <stdbool.h>
#include <stdint.h>

/* Set at the start, if the driver may run something larger than the program's own kernels. */
extern bool driver_stacks_may_grow;

/* Between these two, new threads get larger stacks. Pairs may overlap. */
void driver_stacks_raise(void);
void driver_stacks_restore(void);

/* The size that they have in the bare program. */
uint64_t driver_stacks_usual_bytes(void);

#endif
