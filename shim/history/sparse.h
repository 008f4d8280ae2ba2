/* Launches of an in-order queue that go without an event: most of them under CLBLAME_LIGHT, and most of those
 * that are harmless. They are known to have finished once
 * a later command has. If none follows, a marker is enqueued when someone needs to know, and its event stands
 * in for the last launch's. */
#ifndef HISTORY_SPARSE_H
#define HISTORY_SPARSE_H

#include "history/queue_history.h"

enum { SPARSE_STRIDE = 16 };

/* Whether a command that is open is to go without. The caller holds the lock. */
bool sparse_skips_event(const struct queue_history *history, const struct command *command,
                        const struct enqueue *enqueue);

/* Adds the marker if the queue's last command needs one. The caller of these two holds no lock. */
void sparse_add_marker(struct queue_history *history);
/* Likewise, for the last time: the queue's handle is about to become invalid. */
void sparse_close(struct queue_history *history);

#endif
