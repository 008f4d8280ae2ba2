#include "api/enqueue.h"

#include "api/handlers.h"
#include "api/serialize.h"
#include "blame/crash_handler.h"
#include "blame/device_loss.h"
#include "blame/monitor.h"
#include "call/callbacks.h"
#include "common/options.h"
#include "instrument/bounds.h"

void enqueue_collect_results(void)
{
    if (options.bounds)
        bounds_collect(false);
}

static void collect_last_results(void)
{
    if (options.bounds)
        bounds_collect(true);
}

void enqueue_note_wait(void)
{
    allocation_site_note_wait(history_launches());
    enqueue_collect_results();
}

/* The list is read no further than its first unknown handle, where a driver may stop too. */
static void read_wait_list(struct call *call, struct enqueue *enqueue)
{
    const cl_event *list = call_pointer(call, ROLE_WAIT_LIST);
    struct command_facts *facts = &enqueue->facts;
    const void *own = enqueue->queue->object.attachment;
    for (cl_uint i = 0; list && i < call_word(call, ROLE_WAIT_COUNT); i++) {
        cl_event handle = NULL;
        call_read_element(&handle, list, i, sizeof handle);
        struct event *event = object_find(handle, KIND_BIT(KIND_EVENT));
        if (event && event->object.references <= 0 && !call->released)
            call->released = &event->object;
        if (!event || event->object.retired) {
            facts->position.blockers = blockers_join(facts->position.blockers, blockers_unknown());
            return;
        }
        if (event->position.blockers.last)
            facts->position.blockers = blockers_join(facts->position.blockers, event->position.blockers);
        if ((const void *)event->position.history != own && event->position.sequence > facts->after.sequence)
            facts->after = event->position;
    }
}

void enqueue_prepare(struct call *call, struct enqueue *enqueue, struct queue *queue, enum command_kind kind)
{
    *enqueue = (struct enqueue){queue, {.kind = kind, .call = call->name}};
    if (queue && call_word(call, ROLE_WAIT_COUNT))
        read_wait_list(call, enqueue);
}

bool enqueue_is_blocked(const struct enqueue *enqueue)
{
    if (!event_unset_count)
        return false;
    enum block_state state =
        block_state(blockers_join(enqueue->facts.position.blockers, history_queue_blockers(enqueue->queue)));
    return state == BLOCKED || state == MAYBE_BLOCKED;
}

static struct event *shadow_event(struct call *call, struct queue *queue, cl_event handle,
                                  struct position position)
{
    struct event *event = queue ? event_new(&queue->object, handle) : NULL;
    if (event)
        event->position = position;
    return call_publish(call, handle, event) ? event : NULL;
}

static bool forward_and_record(struct call *call, struct enqueue *enqueue, struct open_command *recording)
{
    cl_event own = NULL, *theirs = call_pointer(call, ROLE_EVENT_OUT);
    bool needs_event = recording->command && !enqueue->proves_finished;
    call_swap(call, ROLE_EVENT_OUT, theirs || !needs_event ? theirs : &own);
    bool accepted = enqueue->forward ? enqueue->forward(call, enqueue) : callbacks_forward(call);
    call_swap(call, ROLE_EVENT_OUT, theirs);

    struct event *program_event =
        accepted && theirs ? shadow_event(call, enqueue->queue, *theirs, recording->position) : NULL;
    if (!accepted || !needs_event)
        own = NULL, program_event = NULL;
    history_end(recording,
                !accepted                  ? OUTCOME_REFUSED
                : enqueue->proves_finished ? OUTCOME_FINISHED
                                           : OUTCOME_ENQUEUED,
                program_event ? program_event->object.handle : own, program_event);
    return accepted;
}

bool enqueue_run(struct call *call, struct enqueue *enqueue)
{
    struct queue *queue = enqueue->queue;
    struct command_facts *facts = &enqueue->facts;
    bool blocking = call_word(call, ROLE_BLOCKING);
    if (facts->kind < COMMAND_MARKER || call_pointer(call, ROLE_EVENT_OUT))
        facts->stack = stack_for_report(&call->here);
    bool has_turn = options.sync && queue && serialize_before(enqueue_is_blocked(enqueue));
    facts->suspect = call->suspect;
    if (queue && queue->device->is_cpu)
        crash_handler_install(collect_last_results);

    struct open_command recording;
    history_begin(&recording, queue, facts, enqueue->launch,
                  facts->kind >= COMMAND_MARKER && !call_word(call, ROLE_WAIT_COUNT));
    call->blockers = recording.position.blockers;
    monitor_wake();
    unsigned losses = device_loss_count;
    bool accepted = forward_and_record(call, enqueue, &recording);
    call_explain(call);

    if (accepted && !(queue && queue->object.attachment))
        history_has_blind_spot = true;
    if (accepted && enqueue->proves_finished)
        device_loss_note_life(call_platform(call), losses);
    if (options.sync && queue)
        serialize_after(has_turn);
    if (accepted && (blocking || options.sync))
        blocking ? enqueue_note_wait() : enqueue_collect_results();
    return accepted;
}

bool enqueue_simply(struct call *call, enum command_kind kind)
{
    struct enqueue enqueue;
    enqueue_prepare(call, &enqueue, call_object(call, ROLE_QUEUE), kind);
    call_predict(call, NULL, NULL);
    return enqueue_run(call, &enqueue);
}

/* A copy or fill by address is checked by no driver, and can kill a device as a kernel can. */
void api_enqueue(struct call *call)
{
    enqueue_simply(call,
                   strstr(call->name, "Memcpy") || strstr(call->name, "Fill") || strstr(call->name, "Memset")
                       ? COMMAND_OPAQUE
                       : COMMAND_TRANSFER);
}

void api_marker(struct call *call)
{
    enqueue_simply(call, COMMAND_MARKER);
}

void api_barrier(struct call *call)
{
    enqueue_simply(call, COMMAND_BARRIER);
}
