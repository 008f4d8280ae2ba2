#include "schedule.h"

/* How many commands of one out-of-order queue may be running or about to. */
enum { WINDOW = 4 };

struct choice {
    cl_event command;
    unsigned seen;
};

unsigned schedule_draw(unsigned count)
{
    static struct drand48_data state;
    static bool seeded;
    if (!seeded)
        srand48_r((long)(settings.seed * 2654435761U), &state);
    seeded = true;
    double fraction;
    drand48_r(&state, &fraction);
    return (unsigned)(fraction * count);
}

cl_int schedule_status_of_waits(cl_event command)
{
    cl_command_queue queue = command->queue;
    bool awaits_all = command_only_orders(command) && command->wait_count == 0;
    if ((awaits_all && command->older) || (personality.needs_flush && command->sequence > queue->flushed))
        return CL_QUEUED;
    cl_int status = queue->error;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        cl_event wait = command->held[i];
        /* Within a queue it is enough to have finished, though the status may not show that yet. */
        bool passed = wait->queue == queue && wait->phase == PHASE_FINISHED;
        if (wait->status < 0 && !(passed && personality.hides_failures))
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        if (wait->status > CL_COMPLETE && !passed && status == CL_COMPLETE)
            status = CL_QUEUED;
    }
    return status;
}

bool schedule_is_overdue(cl_event command)
{
    return settings.time_limit > 0 && command_is_launch(command) && command->running_since > 0 &&
           !command->inner_done && now() - command->running_since > settings.time_limit;
}

static void consider(struct choice *choice, cl_event command, bool at_random)
{
    if (at_random ? schedule_draw(++choice->seen) == 0
                  : !choice->command || command->sequence < choice->command->sequence)
        choice->command = command;
}

/* Offers the commands of queue that can start or end. Returns whether any of them is on the device. */
static bool survey(cl_command_queue queue, struct choice *starts, struct choice *ends)
{
    bool busy = false;
    unsigned room = personality.out_of_order >= ORDER_OVERLAPPING ? WINDOW : 1;
    for (cl_event command = queue->oldest; command && room > 0; command = command->newer) {
        if (command->phase != PHASE_WAITING) {
            busy = true;
            room--;
            if (command->phase == PHASE_RUNNING &&
                (!command->inner || command->inner_done || schedule_is_overdue(command)))
                consider(ends, command, settings.seed);
        } else if (schedule_status_of_waits(command) != CL_QUEUED) {
            consider(starts, command, settings.seed && !personality.one_engine);
            room = personality.out_of_order == ORDER_ANY ? room - 1 : 0;
        }
        if (command_queue_in_order(queue) || command->type == CL_COMMAND_BARRIER)
            break;
    }
    return busy;
}

cl_event schedule_next(cl_command_queue queues)
{
    struct choice starts = {0}, ends = {0}, next = {0};
    cl_command_queue busy = NULL;
    for (cl_command_queue queue = queues; queue; queue = queue->next)
        if (survey(queue, &starts, &ends))
            busy = queue;
    if (ends.command)
        consider(&next, ends.command, settings.seed);
    if (starts.command && !(personality.one_engine && busy && busy != starts.command->queue))
        consider(&next, starts.command, settings.seed);
    return next.command;
}
