/* Reads, writes, copies, fills and maps. */
#include "api/enqueue.h"
#include "api/handlers.h"
#include "api/images.h"
#include "base/host_memory.h"
#include "model/upload.h"

struct side_roles {
    enum role memory, offset, origin, row, slice;
};

static bool read_triple(const struct call *call, enum role role, size_t into[3])
{
    return !call_has(call, role) || host_memory_peek(into, call_pointer(call, role), 3 * sizeof *into);
}

static bool read_side(const struct call *call, struct side_roles roles, struct side *side)
{
    *side = (struct side){call_has(call, roles.memory),
                          call_object(call, roles.memory),
                          {call_word(call, roles.offset)},
                          call_word(call, roles.row),
                          call_word(call, roles.slice)};
    bool of_image = call->flags & OF_IMAGE && !call_has(call, roles.offset);
    /* A buffer where an image belongs, or the reverse, is the driver's to refuse. */
    if (side->memory && (side->memory->object.kind == KIND_IMAGE) != of_image)
        side->memory = NULL;
    return read_triple(call, roles.origin, side->origin);
}

static bool read_transfer(const struct call *call, struct transfer *transfer)
{
    static const struct side_roles source = {ROLE_SOURCE, ROLE_SOURCE_OFFSET, ROLE_SOURCE_ORIGIN,
                                             ROLE_SOURCE_ROW, ROLE_SOURCE_SLICE};
    static const struct side_roles target = {ROLE_TARGET, ROLE_TARGET_OFFSET, ROLE_TARGET_ORIGIN,
                                             ROLE_TARGET_ROW, ROLE_TARGET_SLICE};
    *transfer = (struct transfer){.boxed = call_has(call, ROLE_REGION),
                                  .region = {call_word(call, ROLE_SIZE), 1, 1},
                                  .uses_host = call_has(call, ROLE_HOST),
                                  .host = call_pointer(call, ROLE_HOST),
                                  .pattern_size = call_word(call, ROLE_PATTERN_SIZE)};
    return call_object(call, ROLE_QUEUE) && read_side(call, source, &transfer->source) &&
           read_side(call, target, &transfer->target) && read_triple(call, ROLE_REGION, transfer->region);
}

static void check(struct checker *checker, const void *subject)
{
    const struct transfer *transfer = subject;
    check_transfer(checker, transfer);
    images_check_use(checker, transfer->source.memory);
    images_check_use(checker, transfer->target.memory);
}

/* Empty for one with gaps, which need not be mapped. */
static struct host_range host_range_of(const struct transfer *transfer)
{
    const struct side *side = transfer->source.present ? &transfer->target : &transfer->source;
    uint64_t start, end;
    check_side_span(transfer, side, &start, &end);
    return (struct host_range){(const void *)((uintptr_t)transfer->host + start),
                               side->row || side->slice ? 0 : end - start};
}

/* All of the object, if the transfer's part of it is not known. */
static struct memory_range range_of(struct memory *memory, const struct transfer *understood,
                                    const struct side *side)
{
    struct memory_range range = {memory, 0, UINT64_MAX / 2};
    if (understood && side->memory)
        check_side_span(understood, side, &range.start, &range.end);
    return range;
}

/* Returns the checks to run: none, if the transfer's arguments cannot be read. */
static call_checks describe_transfer(struct enqueue_pass *pass, struct call *call, struct transfer *transfer,
                                     struct movement *movement)
{
    const struct transfer *understood = read_transfer(call, transfer) ? transfer : NULL;
    enqueue_describe(pass, call, call_object(call, ROLE_QUEUE), COMMAND_TRANSFER);
    pass->enqueue.read = range_of(call_object(call, ROLE_SOURCE), understood, &transfer->source);
    pass->enqueue.written = range_of(call_object(call, ROLE_TARGET), understood, &transfer->target);
    if (understood && transfer->uses_host)
        pass->enqueue.host = host_range_of(transfer);
    if (understood) {
        *movement = (struct movement){MOVEMENT_COPY, check_side_place(transfer, &transfer->source),
                                      check_side_place(transfer, &transfer->target)};
        pass->enqueue.movement = movement;
    }
    return understood ? check : NULL;
}

/* Once the program has read without waiting, an upload's bytes may be yet to come. */
static atomic_bool has_unwaited_reads;

static struct upload read_upload(struct call *call, const struct enqueue_pass *pass,
                                 const struct transfer *transfer)
{
    struct memory *target = transfer->target.memory;
    if (transfer->uses_host && transfer->source.present && !pass->enqueue.blocking && !has_unwaited_reads)
        has_unwaited_reads = true;
    if (!transfer->uses_host || transfer->boxed || !target || target->root != target || target->host)
        return (struct upload){0};
    uint64_t start = transfer->target.origin[0], size = transfer->region[0];
    if ((start && start != upload_last(target).size) || size > target->size - start)
        return (struct upload){0};
    bool is_final = !has_unwaited_reads && !pass->enqueue.wait_count && !blockers_unset_count;
    bool samples = !start && is_final && upload_wants_sample(target) && !memory_containing(transfer->host);
    return (struct upload){stack_for_report(&call->here), start + size,
                           samples ? sample_take(transfer->host, size) : (struct sample){0}};
}

void api_transfer(struct call *call)
{
    struct enqueue_pass pass;
    struct transfer transfer;
    struct movement movement;
    call_checks checks = describe_transfer(&pass, call, &transfer, &movement);
    struct upload upload = checks ? read_upload(call, &pass, &transfer) : (struct upload){0};
    pass.enqueue.upload = upload.size ? &upload : NULL;
    enqueue_run(&pass, call, checks, &transfer);
}

void api_map(struct call *call)
{
    struct enqueue_pass pass;
    struct transfer transfer;
    struct movement movement;
    call_checks checks = describe_transfer(&pass, call, &transfer, &movement);
    struct memory_range mapped = pass.enqueue.read;
    uint64_t flags = call_word(call, ROLE_MAP_FLAGS);
    movement.kind = MOVEMENT_MAP;
    if (checks && flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        movement.to = movement.from;
    if (flags != CL_MAP_READ)
        pass.enqueue.written = mapped;
    if (!enqueue_run(&pass, call, checks, &transfer) || !mapped.memory || !checks)
        return;
    /* A map behind a user event has not happened yet. */
    if (block_state(call->blockers) != NOT_BLOCKED)
        return;
    uint64_t offset = mapped.memory->offset;
    struct mapped_range map = {call_result(call), offset + mapped.start, offset + mapped.end, call->name,
                               stack_here(&call->here)};
    if (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        memory_note_mapped(mapped.memory, map);
    else
        memory_note_mapped_to_read(mapped.memory, map);
}

/* Pinned, since another thread may release the object once the driver has the command. */
void api_unmap(struct call *call)
{
    struct memory *memory = call_object(call, ROLE_MEMORY);
    if (memory)
        object_pin(&memory->object);
    struct enqueue_pass pass;
    struct movement movement = {MOVEMENT_UNMAP, {memory}, .pointer = call_pointer(call, ROLE_HOST)};
    enqueue_describe(&pass, call, call_object(call, ROLE_QUEUE), COMMAND_TRANSFER);
    pass.enqueue.movement = &movement;
    if (enqueue_run(&pass, call, NULL, NULL) && memory)
        memory_note_unmapped(memory, call_pointer(call, ROLE_HOST));
    object_unpin((struct object *)memory);
}
