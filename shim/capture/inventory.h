/* The memory objects that a launch can reach: its arguments, what they are views of, and the allocations
 * that pointers in its data lead to. */
#ifndef CAPTURE_INVENTORY_H
#define CAPTURE_INVENTORY_H

#include "common/phrase.h"
#include "model/launch.h"

enum { INVENTORY_MOST = 1024 };

struct inventory {
    unsigned count;
    bool overflowed;
    struct item {
        struct memory *memory; /* pinned; it comes after the object that it is a view of */
        bool saved;            /* it owns storage, whose contents are in a file */
    } at[INVENTORY_MOST];
};

/* NULL when out of memory, or if the arguments alone do not fit. */
struct inventory *inventory_new(const struct launch *launch);
void inventory_free(struct inventory *inventory);

/* Adds the context's allocations that an aligned word of these bytes points into. */
void inventory_follow(struct inventory *inventory, const struct context *context, const char *bytes,
                      size_t size);

/* The object that this one is a sub-buffer or an image of, or NULL. */
struct memory *inventory_parent(const struct memory *memory);
/* False for an object that a replay cannot create, such as a pipe. */
bool inventory_can_create(const struct memory *memory);
/* Its variable in the replay: buffer_3 */
struct phrase inventory_variable(const struct object *object);

#endif
