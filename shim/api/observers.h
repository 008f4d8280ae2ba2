/* The list of the observers that are in use. Each function calls that hook of each of them, in order. */
#ifndef API_OBSERVERS_H
#define API_OBSERVERS_H

#include "report/observer.h"

/* `all` ends with NULL. Those that are wanted go on the list. */
void observers_start(const struct observer *const *all);

/* Whether any of those in use has replace_enqueue. */
extern bool observers_may_replace;

void observers_program_compiled(struct program *program);
void observers_program_built(struct program *program);
void observers_program_binary(struct program *program, const struct program_binary *binary);
void observers_memory_wanted(const struct context *context, uint64_t bytes);
void observers_outline_kernel(struct kernel *kernel, unsigned device_index, bool in_detail);
void observers_memory_created(struct memory *memory);
void observers_before_enqueue(const struct enqueue *enqueue);
/* It stops at the first that replaces the command. */
bool observers_replace_enqueue(const struct enqueue *enqueue, cl_event *event);
void observers_after_enqueue(const struct enqueue *enqueue, bool accepted);
void observers_before_wait(struct object *object);
void observers_host_learnt(struct object *object, enum news news);
void observers_user_event_set(struct object *event, bool failed);
void observers_host_synchronised(void);
void observers_object_gone(const struct object *object);
void observers_crashing(void);
void observers_exiting(struct totals *totals, bool watched);

#endif
