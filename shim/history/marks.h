/* Evidence that survives beside other busy queues, where waits on events mislead (docs/drivers.md).
 * A mark is a 4-byte read of a number into pinned host memory, enqueued behind a launch. */
#ifndef HISTORY_MARKS_H
#define HISTORY_MARKS_H

#include "model/context.h"

/* The numbers wrap around. */
enum { MARKS_NUMBERS = 32768 };

/* The marks of one queue. The functions below accept NULL, which this returns when out of memory. */
struct marks *marks_new(const struct queue *queue);

/* Enqueues the next mark, and gives its number. One thread at a time may call it. */
bool marks_enqueue(struct marks *marks, uint16_t *number);

/* False if none has landed. It makes no driver call. */
bool marks_last_landed(const struct marks *marks, uint16_t *number);

/* How many have been enqueued, and have not landed. */
unsigned marks_in_flight(const struct marks *marks);

/* Whether `number` has landed, given that `landed` has. */
static inline bool marks_reaches(uint16_t landed, uint16_t number)
{
    return (uint16_t)(landed - number) % MARKS_NUMBERS < MARKS_NUMBERS / 2;
}

/* Call while the queue's handle is still valid. The marks in flight go on landing until marks_free. */
void marks_close(const struct marks *marks);
void marks_free(struct marks *marks);

#endif
