/* An observer is a feature that follows the program without the handlers in api/ knowing of it. To add one,
 * define this struct and list it in entry/lifecycle.c. Any hook but is_wanted may be NULL, and all are called
 * with no lock held. */
#ifndef REPORT_OBSERVER_H
#define REPORT_OBSERVER_H

#include "model/enqueue.h"
#include "report/report.h"

/* What the program has found out about the commands of a queue, or the command of an event. */
enum news {
    NEWS_STARTED,
    NEWS_FINISHED,
    NEWS_UNSURE, /* it may have finished or not, as when the wait has failed */
};

/* For a status of CL_RUNNING or below. */
static inline enum news observer_news_of(cl_int status)
{
    return status == CL_RUNNING ? NEWS_STARTED : status == CL_COMPLETE ? NEWS_FINISHED : NEWS_UNSURE;
}

struct observer {
    /* Asked once, when the options have been read. If it says no, no other hook is called. */
    bool (*is_wanted)(void);
    bool needs_source; /* see program_keeps_source */
    bool needs_values; /* see kernel_keeps_values */
    bool needs_stack;  /* see driver_stacks_may_grow */

    /* After a compile, or a build or link, that succeeds, while the included files and the working folder are
     * as the driver saw them. */
    void (*program_compiled)(struct program *program);
    void (*program_built)(struct program *program);
    void (*program_binary)(struct program *program, const struct program_binary *binary);

    /* Before the driver is asked for that many bytes of device memory. */
    void (*memory_wanted)(const struct context *context, uint64_t bytes);
    /* Sets the outline in the kernel's facts, for the checks. */
    void (*outline_kernel)(struct kernel *kernel, unsigned device_index, bool in_detail);
    void (*memory_created)(struct memory *memory);

    /* After the checks, and before the driver sees the command. */
    void (*before_enqueue)(const struct enqueue *enqueue);
    /* May enqueue something else in the command's place, and then returns true with its event in *event,
     * unless that is NULL. */
    bool (*replace_enqueue)(const struct enqueue *enqueue, cl_event *event);
    void (*after_enqueue)(const struct enqueue *enqueue, bool accepted);

    /* Before a call that waits for a queue or an event. A blocking command has only the hooks above. */
    void (*before_wait)(struct object *object);
    /* From a wait, a query or a callback, before the program can act on it. With no object the news may be of
     * any command: an unknown event, or a destructor's callback. */
    void (*host_learnt)(struct object *object, enum news news);
    /* Before the driver hears of it. */
    void (*user_event_set)(struct object *event, bool failed);

    /* The host has waited for something, or learnt that it has finished. */
    void (*host_synchronised)(void);
    /* The program's last release of an object has been forwarded. */
    void (*object_gone)(const struct object *object);

    /* Before a crash report, and before the summary, to which it may add. Neither may call the driver. In a
     * forked child whose calls were only forwarded, `watched` is false. */
    void (*crashing)(void);
    void (*exiting)(struct totals *totals, bool watched);
};

#endif
