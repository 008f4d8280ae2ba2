#include "api/enqueue.h"

#include "api/handlers.h"
#include "api/observers.h"
#include "api/serialize.h"
#include "blame/crash_handler.h"
#include "blame/device_loss.h"
#include "blame/monitor.h"
#include "call/callbacks.h"
#include "common/options.h"
#include "history/numbers.h"
#include "model/upload.h"

void enqueue_note_wait(void)
{
    uint64_t launches = numbers_new_launches();
    if (launches)
        allocation_site_note_wait(launches);
    if (queue_history_unconfirmed.one)
        device_loss_confirm_waits();
    observers_host_synchronised();
}

/* The list is read no further than its first unknown handle, where a driver may stop too. */
static void read_wait_list(struct enqueue_pass *pass, struct call *call)
{
    const struct enqueue *enqueue = &pass->enqueue;
    struct blockers *blockers = &pass->facts.position.blockers;
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        cl_event handle = NULL;
        call_read_element(&handle, enqueue->wait_list, i, sizeof handle);
        struct event *event = object_find(handle, KIND_BIT(KIND_EVENT));
        if (event && event->object.references <= 0 && !call->released)
            call->released = &event->object;
        if (!event || event->object.retired) {
            *blockers = blockers_join(*blockers, blockers_unknown());
            pass->enqueue.waits_unknown = true;
            return;
        }
        if (event->position.blockers.last)
            *blockers = blockers_join(*blockers, event->position.blockers);
        bool implied = event->position.queue == enqueue->queue->object.number && enqueue->queue->in_order;
        if (!implied && event->position.sequence > pass->facts.after.sequence)
            pass->facts.after = event->position;
    }
}

void enqueue_describe(struct enqueue_pass *pass, struct call *call, struct queue *queue,
                      enum command_kind kind)
{
    pass->enqueue = (struct enqueue){.kind = kind,
                                     .flags = call->flags,
                                     .queue = queue,
                                     .wait_count = call_word(call, ROLE_WAIT_COUNT),
                                     .wait_list = call_pointer(call, ROLE_WAIT_LIST),
                                     .blocking = call_word(call, ROLE_BLOCKING),
                                     .gives_event = call_pointer(call, ROLE_EVENT_OUT)};
    pass->facts = (struct command_facts){.call = call->name};
    pass->waits_for_all = kind >= COMMAND_MARKER && !pass->enqueue.wait_count;
    /* A blocking write may return once the driver has a copy of the data. */
    pass->proves_finished = pass->enqueue.blocking && call_has(call, ROLE_SOURCE);
    if (queue && pass->enqueue.wait_list)
        read_wait_list(pass, call);
    pass->enqueue.uses_released = call->released;
}

bool enqueue_is_blocked(const struct enqueue_pass *pass)
{
    return blockers_unset_count &&
           block_state_may_wait(block_state(
               blockers_join(pass->facts.position.blockers, history_queue_blockers(pass->enqueue.queue))));
}

void enqueue_open(struct enqueue_pass *pass)
{
    struct enqueue *enqueue = &pass->enqueue;
    enqueue->call = pass->facts.call;
    enqueue->stack = pass->facts.stack;
    enqueue->note = &pass->note;
    pass->note = (struct enqueue_note){0};
    observers_before_enqueue(enqueue);
    pass->turn = options.sync && enqueue->queue ? serialize_before(enqueue_is_blocked(pass)) : 0;
    /* A twin can crash before its enqueue has returned, so a launch counts as one until it is turned down. */
    pass->facts.is_twin = enqueue->launch && observers_may_replace;
    if (enqueue->queue)
        crash_handler_prepare(enqueue->queue, observers_crashing);
    history_begin(&pass->recording, enqueue, &pass->facts, pass->waits_for_all);
    monitor_wake();
}

static struct event *shadow_event(struct call *call, const struct open_command *recording, cl_event handle)
{
    struct queue *queue = recording->queue;
    struct event *event = queue ? object_new(KIND_EVENT, sizeof *event, handle, &queue->object) : NULL;
    if (event) {
        event->position = recording->position;
        event->history = recording->history;
    }
    return call_publish(call, handle, event) ? event : NULL;
}

/* History needs an event for each command that may still be running: the program's, or else a private one. */
static bool forward_and_record(struct enqueue_pass *pass, struct call *call)
{
    cl_event own = NULL, *theirs = call_pointer(call, ROLE_EVENT_OUT);
    bool needs_event = pass->recording.needs_event && !pass->proves_finished;
    call_swap(call, ROLE_EVENT_OUT, theirs || !needs_event ? theirs : &own);
    bool accepted = observers_replace_enqueue(&pass->enqueue, call_pointer(call, ROLE_EVENT_OUT));
    if (!accepted && pass->facts.is_twin) {
        history_note_original(&pass->recording, &pass->enqueue);
        needs_event = pass->recording.needs_event;
        call_swap(call, ROLE_EVENT_OUT, theirs || !needs_event ? theirs : &own);
    }
    if (accepted)
        forward_answer(call, CL_SUCCESS);
    else
        accepted = callbacks_forward(call);
    call_swap(call, ROLE_EVENT_OUT, theirs);

    struct event *event = accepted && theirs ? shadow_event(call, &pass->recording, *theirs) : NULL;
    pass->enqueue.event = (struct object *)event;
    if (call_has(call, ROLE_ERROR_OUT))
        pass->enqueue.mapped = call_result(call);
    if (!accepted || !needs_event)
        own = NULL, event = NULL;
    enum outcome outcome = !accepted               ? OUTCOME_REFUSED
                           : pass->proves_finished ? OUTCOME_FINISHED
                                                   : OUTCOME_ENQUEUED;
    history_end(&pass->recording, outcome, event ? event->object.handle : own, event);
    return accepted;
}

void enqueue_close(struct enqueue_pass *pass, bool accepted)
{
    const struct enqueue *enqueue = &pass->enqueue;
    if (accepted && !(enqueue->queue && enqueue->queue->object.attachment))
        history_has_blind_spot = true;
    if (accepted && enqueue->written.memory)
        memory_note_written(enqueue->written.memory, enqueue->written.start, enqueue->written.end);
    if (accepted && enqueue->upload)
        upload_note(enqueue->written.memory, *enqueue->upload);
    if (accepted && enqueue->launch)
        launch_note_writes(enqueue->launch);
    if (options.sync && enqueue->queue)
        serialize_after(pass->turn);
    observers_after_enqueue(enqueue, accepted);
    if (accepted && enqueue->blocking)
        enqueue_note_wait();
    else if (accepted && options.sync)
        observers_host_synchronised();
}

bool enqueue_run(struct enqueue_pass *pass, struct call *call, call_checks checks, const void *subject)
{
    /* Another thread may release the object once the driver has the command. */
    struct object *written = (struct object *)pass->enqueue.written.memory;
    if (written)
        object_pin(written);
    predict_call(call, checks, subject);
    pass->facts.suspect_key = report_key_of(call->suspect);
    if (pass->enqueue.kind < COMMAND_MARKER || call_pointer(call, ROLE_EVENT_OUT))
        pass->facts.stack = stack_for_report(&call->here);

    enqueue_open(pass);
    call->blockers = pass->recording.position.blockers;
    unsigned losses = device_loss_count;
    bool accepted = forward_and_record(pass, call);
    explain_error(call);
    if (accepted && pass->proves_finished)
        device_loss_note_life(call_platform(call), losses);
    enqueue_close(pass, accepted);
    object_unpin(written);
    return accepted;
}

bool enqueue_simply(struct call *call, enum command_kind kind)
{
    struct enqueue_pass pass;
    enqueue_describe(&pass, call, call_object(call, ROLE_QUEUE), kind);
    return enqueue_run(&pass, call, NULL, NULL);
}

bool enqueue_hiding_order(struct call *call, enum command_kind kind)
{
    struct enqueue_pass pass;
    enqueue_describe(&pass, call, call_object(call, ROLE_QUEUE), kind);
    pass.enqueue.hides_order = true;
    return enqueue_run(&pass, call, NULL, NULL);
}

void api_enqueue(struct call *call)
{
    enqueue_simply(call, COMMAND_TRANSFER);
}

/* Acquires objects from OpenGL or EGL, or gives them back, which orders commands of the two interfaces. */
void api_hand_over(struct call *call)
{
    enqueue_hiding_order(call, COMMAND_TRANSFER);
}

void api_marker(struct call *call)
{
    enqueue_simply(call, COMMAND_MARKER);
}

void api_barrier(struct call *call)
{
    enqueue_simply(call, COMMAND_BARRIER);
}
