/* Copies, fills and maps that name SVM, USM or host memory by its address. */
#include "api/enqueue.h"
#include "api/handlers.h"

static struct place place_of(const struct call *call, enum role role)
{
    return call_has(call, role) ? memory_place_at(call_pointer(call, role), call_word(call, ROLE_SIZE))
                                : (struct place){0};
}

static void check_host_side(struct checker *checker, const struct place *place, bool written)
{
    if (!place->memory && place->region.width)
        check_heap_block(checker, (struct host_use){(const void *)(uintptr_t)place->region.start, 0,
                                                    place->region.width, written});
}

/* An unknown address may be a device's, which the page tables need not show. */
static void check_copy(struct checker *checker, const void *subject)
{
    const struct movement *movement = subject;
    check_host_side(checker, &movement->from, false);
    check_host_side(checker, &movement->to, true);
}

static void run_movement(struct call *call, const struct movement *movement)
{
    struct enqueue_pass pass;
    enqueue_describe(&pass, call, call_object(call, ROLE_QUEUE),
                     call->flags & BY_ADDRESS ? COMMAND_OPAQUE : COMMAND_TRANSFER);
    pass.enqueue.movement = movement;
    pass.enqueue.mapped = movement->pointer;
    enqueue_run(&pass, call, movement->kind == MOVEMENT_COPY ? check_copy : NULL, movement);
}

void api_transfer_by_address(struct call *call)
{
    run_movement(call, &(struct movement){MOVEMENT_COPY, place_of(call, ROLE_SOURCE_ADDRESS),
                                          place_of(call, ROLE_TARGET_ADDRESS)});
}

void api_map_svm(struct call *call)
{
    struct movement map = {MOVEMENT_MAP, place_of(call, ROLE_SOURCE_ADDRESS),
                           .pointer = call_pointer(call, ROLE_SOURCE_ADDRESS)};
    if (call_word(call, ROLE_MAP_FLAGS) & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        map.to = map.from;
    run_movement(call, &map);
}

void api_unmap_svm(struct call *call)
{
    const void *pointer = call_pointer(call, ROLE_SOURCE_ADDRESS);
    run_movement(call, &(struct movement){MOVEMENT_UNMAP, {memory_containing(pointer)}, .pointer = pointer});
}
