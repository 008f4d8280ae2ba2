/* Enqueues of extensions that clblame does not know. Each goes into history as an opaque command, with a
 * marker behind it for an event, so that a fault in it is not put down to a neighbour. */
#ifndef ENTRY_UNKNOWN_ENQUEUE_H
#define ENTRY_UNKNOWN_ENQUEUE_H

/* Returns what the program is to call for a function that is not in functions.def. That is `real` for one
 * that is no enqueue, and also where an enqueue cannot be followed; no verdict is proven from then on. */
void *unknown_enqueue_wrap(const char *name, void *real);

#endif
