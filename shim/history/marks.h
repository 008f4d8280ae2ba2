/* Evidence that survives beside other busy queues, where waits on events mislead (docs/drivers.md).
 * A mark is a 4-byte read of a number into pinned host memory, enqueued behind a launch. */
#ifndef HISTORY_MARKS_H
#define HISTORY_MARKS_H

#include "history/queue_history.h"

/* Call with no lock held, while the command is still open. */
void marks_add(struct queue_history *history, struct queue *queue, struct command *command);

/* Finishes the commands whose marks have landed. Needs the timeline's lock, and not the driver. */
void marks_collect(struct queue_history *history);

/* Call while the queue's handle is still valid. The marks in flight go on landing until marks_free. */
void marks_close(const struct marks *marks);
void marks_free(struct marks *marks);

#endif
