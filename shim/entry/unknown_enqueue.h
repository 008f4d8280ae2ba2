/* Enqueues of extensions that clblame does not know. Each goes into history as an opaque command, with a
 * marker behind it for an event, so that a fault in it is not put down to a neighbour. */
#ifndef ENTRY_UNKNOWN_ENQUEUE_H
#define ENTRY_UNKNOWN_ENQUEUE_H

/* Where that cannot be done it returns `real`, and no verdict is proven from then on. */
void *unknown_enqueue_wrap(const char *name, void *real);

#endif
