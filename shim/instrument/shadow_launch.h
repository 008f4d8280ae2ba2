/* Gives a launch of a twin its shadows: the area, room in global memory for what does not fit there, and
 * whatever each check in shadow_check.h wants. */
#ifndef INSTRUMENT_SHADOW_LAUNCH_H
#define INSTRUMENT_SHADOW_LAUNCH_H

#include "instrument/shadow_check.h"

enum { MOST_SHADOW_CHECKS = 2 };

struct shadow_launch {
    const struct launch *launch;
    const struct twin_kernel *described;
    struct checked_launch *checked;
    uint64_t free_local; /* the bytes that the kernel and its twin's sink leave */
    struct strbuf waits; /* see struct shadow_binding */

    struct shadow_binding bindings[MOST_SHADOW_CHECKS];
    const char *missed[MOST_SHADOW_CHECKS];
};

/* Sets the hidden arguments from `next` on. The first four members must be set, and the rest zero. */
cl_int shadow_launch_set_arguments(struct shadow_launch *shadows, cl_kernel kernel, cl_uint next);
/* Call it after the enqueue, or instead of it. */
void shadow_launch_end(struct shadow_launch *shadows, bool accepted);

void shadow_launch_file_records(const struct checked_launch *checked, struct clb_record *records);
/* Gives up shadows if they are in the way of that many more bytes for the program. */
void shadow_launch_make_room(const struct context *context, uint64_t wanted);

#endif
