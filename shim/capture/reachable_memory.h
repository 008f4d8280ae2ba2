/* The memory objects that a launch can reach: its arguments, what they are views of, and the allocations
 * that pointers in its data lead to. */
#ifndef CAPTURE_REACHABLE_MEMORY_H
#define CAPTURE_REACHABLE_MEMORY_H

#include "common/phrase.h"
#include "model/launch.h"

enum { MOST_REACHABLE = 1024 };

struct reachable_memory {
    unsigned count;
    bool overflowed;
    struct reachable_item {
        struct memory *memory; /* pinned; it comes after the object that it is a view of */
        bool saved;            /* it owns storage, whose contents are in a file */
    } at[MOST_REACHABLE];
};

/* NULL when out of memory, or if the arguments alone do not fit. */
struct reachable_memory *reachable_find(const struct launch *launch);
void reachable_free(struct reachable_memory *reachable);

/* Adds the context's allocations that an aligned word of these bytes points into. */
void reachable_follow_pointers(struct reachable_memory *reachable, const struct context *context,
                               const char *bytes, size_t size);

/* The object that this one is a sub-buffer or an image of, or NULL. */
struct memory *reachable_parent(const struct memory *memory);
/* False for an object that a replay cannot create, such as a pipe. */
bool reachable_can_create(const struct memory *memory);
/* Its variable in the replay: buffer_3 */
struct phrase reachable_variable(const struct object *object);

#endif
