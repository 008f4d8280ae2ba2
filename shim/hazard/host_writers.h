/* The host memory that unfinished commands may write. A change there is not the program's doing. */
#ifndef HAZARD_HOST_WRITERS_H
#define HAZARD_HOST_WRITERS_H

#include "hazard/order.h"

#define ALL_HOST_MEMORY ((struct byte_range){0, UINT64_MAX})

void host_writers_add(struct byte_range range, struct stamp stamp);
bool host_writers_meet(struct byte_range range);
/* It needs no lock. */
bool host_writers_any(void);
/* This thread has learnt that these commands have finished. */
void host_writers_note_finished(const struct awaited *awaited);

#endif
