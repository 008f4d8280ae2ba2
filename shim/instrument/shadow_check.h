/* The library's part of a pass that keeps shadows. To add one, define this struct and list it in
 * shadow_launch.c. */
#ifndef INSTRUMENT_SHADOW_CHECK_H
#define INSTRUMENT_SHADOW_CHECK_H

#include "instrument/checked_launch.h"

/* One argument of a launch, as one check sees it. */
struct shadow_argument {
    struct protocol_shadow need; /* all zero unless it is a pointer */
    /* The check fills these in for a global or constant pointer. With no cells it has no shadow. */
    cl_mem cells;
    cl_ulong detail;
    void *kept; /* the check's own, from bind to launched */
};

/* One check's part of a launch. */
struct shadow_binding {
    const struct launch *launch;
    struct checked_launch *checked;
    struct strbuf *waits; /* of cl_event: the twin waits for these too, and they are then released */
    struct shadow_argument *arguments;
    cl_ulong setting; /* the check fills it in */
};

struct shadow_check {
    enum protocol_check bit;
    const char *flag;
    const bool *is_on;
    /* Before the twin is enqueued. Gives NULL, or an interned or literal reason why the launch misses some or
     * all of the check. The twin runs either way. */
    const char *(*bind)(struct shadow_binding *binding);
    /* Optional. After the enqueue, or instead of it. If `accepted`, checked->launched is the twin's event. */
    void (*launched)(struct shadow_binding *binding, bool accepted);
    /* Reports those of the checked->slots records that are of its own kinds. It may not call the driver. */
    void (*file_records)(const struct checked_launch *checked, struct clb_record *records);
    /* Optional. The program needs the room that its shadows take. */
    void (*release_memory)(const struct context *context);
};

/* For a check's bind: gives the launch a scratch buffer, which is cleared first if it is new or has been used
 * by `most_launches`. NULL if there is no room. */
struct scratch *shadow_check_scratch(struct shadow_binding *binding, enum scratch_purpose purpose,
                                     uint64_t bytes, unsigned most_launches);
/* Clears that buffer and its position in front of this launch. */
bool shadow_check_clear(struct shadow_binding *binding, struct scratch *scratch);

#endif
