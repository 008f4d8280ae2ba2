#include "history/sparse.h"

#include "common/clock.h"
#include "common/options.h"

#define MARKER_PATIENCE (500 * MILLISECOND)

/* On other drivers a wait may succeed behind a dead launch, and only that launch's event would tell. */
static bool can_go_without(const struct traits *traits)
{
    return traits->waits_show_failure || traits->loss_aborts;
}

bool sparse_skips_event(const struct queue_history *history, const struct command *command,
                        const struct enqueue *enqueue)
{
    /* Only its own status tells the long compile of a twin from a hang. */
    if (command->facts.is_twin && history->device->traits->compiles_at_launch)
        return false;
    return (options.light || command->facts.is_harmless) && !options.sync && enqueue->launch &&
           history->in_order && !enqueue->gives_event && !command->facts.position.blockers.last &&
           can_go_without(history->device->traits) && history->skipped_events + 1 < SPARSE_STRIDE;
}

static struct command *last_without_event(const struct queue_history *history)
{
    struct command *command = history->last;
    while (command && command->open)
        command = command->previous;
    return command && command->is_sparse && !command->event ? command : NULL;
}

void sparse_add_marker(struct queue_history *history)
{
    if (!options.light && !options.bounds)
        return;
    lock_take(&history->lock);
    cl_command_queue queue = history->handle;
    struct command *command =
        queue && !history->dead && !history->adds_marker ? last_without_event(history) : NULL;
    history->adds_marker |= command != NULL;
    history->readers += command != NULL;
    lock_drop(&history->lock);
    if (!command)
        return;

    cl_event event = NULL;
    cl_int code = history->driver->clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    if (code == CL_SUCCESS)
        history->driver->clFlush(queue);

    lock_take(&history->lock);
    command->event = code == CL_SUCCESS ? event : NULL;
    /* A queue that has taken launches refuses a marker only if its device is dead, or memory is short. */
    if (code != CL_SUCCESS && code != CL_OUT_OF_HOST_MEMORY) {
        command->progress = PROGRESS_FAILED;
        command->status = code;
    }
    history->adds_marker = false;
    queue_history_remove_reader(history);
    condition_signal(&history->changed);
    lock_drop(&history->lock);
}

void sparse_close(struct queue_history *history)
{
    sparse_add_marker(history);
    uint64_t deadline = clock_now() + MARKER_PATIENCE;
    lock_take(&history->lock);
    history->handle = NULL;
    while (history->adds_marker && condition_wait(&history->changed, &history->lock, deadline))
        continue;
    lock_drop(&history->lock);
}
