/* What each driver's evidence is worth after a fault. docs/drivers.md has the facts behind each row. */
#ifndef MODEL_TRAITS_H
#define MODEL_TRAITS_H

#include <stdbool.h>

enum mark_use {
    MARKS_NEVER,
    MARKS_IF_WAITS_MISLEAD, /* beside another busy queue, or user events */
    MARKS_ALWAYS,           /* its events end a batch at a time */
};

/* With all of these false, the only evidence is that a command whose status is CL_COMPLETE has finished. */
struct traits {
    bool known; /* without this, proof takes CLBLAME_SYNC */
    enum mark_use marks;

    bool flushes_each;         /* so that a failed batch holds one command */
    bool marks_outlive_device; /* the host does the copying, so a mark lands behind a dead launch too */

    bool shows_start;        /* a command that is CL_QUEUED or CL_SUBMITTED has not started */
    bool compiles_at_launch; /* while the launch is CL_SUBMITTED, which follows all that it waits for */
    bool shows_end;          /* a command that is CL_RUNNING, or has failed, has not finished */
    bool shows_failure;      /* the command that killed the device has a failed status */
    bool waits_are_exact;    /* a failed wait means that the command did not finish, if no other queue has an
                                older one */
    bool keeps_order; /* it runs the kernels of an out-of-order queue in order, unless user events hold some
                         back */
    bool waits_show_failure; /* a wait that succeeds means that no command before it has failed */

    bool only_waits_find_loss; /* status queries go on as if the device lived */
    bool loss_aborts;     /* a fault ends the process, so a command that fails has left the device alive */
    bool waiter_aborts;   /* a wait that finds a fault may call abort() */
    bool overflows_stack; /* it starts a group whose private memory does not fit its thread's stack */
    bool answers_in_copy; /* it can be asked for statuses in a copy of the crashed process */

    bool uses_host_pointers; /* kernels work in the very memory of CL_MEM_USE_HOST_PTR, if it starts a page */
    bool checks_struct_sizes; /* clSetKernelArg refuses a struct of the wrong size */
};

/* `is_nvidia`: the device knows NVIDIA's queries. Never NULL. */
const struct traits *traits_of(const char *platform_name, bool is_cpu, bool is_nvidia);

#endif
