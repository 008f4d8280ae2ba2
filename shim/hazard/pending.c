#include "hazard/pending.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "hazard/held.h"
#include "hazard/host_writers.h"

enum { MOST_PENDING = 1024, COUNTED_SITES = 256 };

static struct pending_transfer *pending_transfers;
atomic_uint pending_count;

static uint64_t count_use(const struct stack *stack)
{
    static struct site_count {
        const struct stack *stack;
        uint64_t count;
    } sites[COUNTED_SITES];
    struct site_count *site = &sites[(hash_mix(0, (uintptr_t)stack) >> 32) % COUNTED_SITES];
    if (site->stack != stack)
        *site = (struct site_count){stack};
    return site->count++;
}

static struct pending_transfer *add(const struct ordered_command *command, const struct region *host,
                                    bool held)
{
    struct pending_transfer *transfer = pending_count < MOST_PENDING ? heap_alloc(sizeof *transfer) : NULL;
    if (!transfer)
        return NULL;
    transfer->command = *command;
    transfer->host = *host;
    transfer->held = held;
    transfer->next = pending_transfers;
    pending_transfers = transfer;
    pending_count++;
    return transfer;
}

void pending_add(const struct ordered_command *command, const struct region *host, bool is_read, bool held)
{
    struct pending_transfer *transfer = add(command, host, held);
    if (!transfer)
        return;
    transfer->is_read = is_read;
    if (!is_read && !memory_unseen_allocations && !host_writers_meet(region_hull(host)))
        host_sample_take(&transfer->sample, host);
    /* The gaps of a rectangle need not stay mapped. */
    if (host_lifetime_is_due(count_use(command->stack)))
        host_lifetime_begin(&transfer->lifetime, region_row_from(host, 0), command->stack);
}

enum look {
    LOOK_NOT = 0,
    LOOK_CONTENTS = 1 << 0,
    LOOK_LIFETIME = 1 << 1,
    LOOK_HOLES =
        1 << 2, /* in memory that was not freed, which is host-memory's matter if the driver crashes */
    LOOK_BOTH = LOOK_CONTENTS | LOOK_LIFETIME,
    THEN_END = 1 << 3,
    THEN_REPORT = 1 << 4,
};

static bool has_gone_wrong(struct pending_transfer *transfer, unsigned look)
{
    enum host_fate fate = look & LOOK_LIFETIME ? host_lifetime_fate(&transfer->lifetime) : HOST_INTACT;
    if (fate == HOST_PARTLY_UNMAPPED && !(look & LOOK_HOLES))
        return false;
    if (fate <= HOST_RESIZED && look & LOOK_CONTENTS &&
        host_sample_differs(&transfer->sample, &transfer->host, &transfer->changed))
        fate = fate && transfer->held ? fate : HOST_CHANGED;
    transfer->fate = fate;
    return fate != HOST_INTACT;
}

/* `choose` says from enum look what to do with each. */
static void visit(unsigned (*choose)(struct pending_transfer *, const void *), const void *argument,
                  struct pending_transfer **faulty)
{
    for (struct pending_transfer **link = &pending_transfers, *transfer; (transfer = *link);) {
        unsigned look = choose(transfer, argument);
        bool wrong = look && (has_gone_wrong(transfer, look) || look & THEN_REPORT);
        if (!wrong && !(look & THEN_END)) {
            link = &transfer->next;
            continue;
        }
        *link = transfer->next;
        pending_count--;
        if (wrong) {
            transfer->next = *faulty;
            *faulty = transfer;
        } else {
            heap_free(transfer);
        }
    }
}

static unsigned choose_one(struct pending_transfer *transfer, const void *one)
{
    return transfer == one ? LOOK_LIFETIME | LOOK_HOLES : LOOK_NOT;
}

void pending_add_lent(const struct ordered_command *command, const struct lent_memory *lent, bool held,
                      struct pending_transfer **faulty)
{
    struct pending_transfer *transfer = add(command, &lent->host, held);
    if (!transfer)
        return;
    transfer->lender = lent->lender;
    transfer->lifetime = lent->lifetime;
    visit(choose_one, transfer, faulty);
}

static unsigned choose_refused(struct pending_transfer *transfer, const void *argument)
{
    const struct stamp *stamp = argument;
    return transfer->command.stamp.lane == stamp->lane && transfer->command.stamp.tick == stamp->tick
               ? THEN_END
               : LOOK_NOT;
}

void pending_withdraw(struct stamp stamp)
{
    struct pending_transfer *none = NULL;
    visit(choose_refused, &stamp, &none);
}

static bool meets(const struct pending_transfer *transfer, const void *range)
{
    return byte_ranges_meet(region_hull(&transfer->host), *(const struct byte_range *)range);
}

static unsigned choose_overwritten(struct pending_transfer *transfer, const void *range)
{
    return transfer->sample.count && meets(transfer, range) ? LOOK_BOTH : LOOK_NOT;
}

void pending_note_writer(struct byte_range range, struct pending_transfer **faulty)
{
    visit(choose_overwritten, &range, faulty);
    for (struct pending_transfer *transfer = pending_transfers; transfer; transfer = transfer->next)
        if (meets(transfer, &range))
            transfer->sample.count = 0;
}

static unsigned choose_unmapped(struct pending_transfer *transfer, const void *range)
{
    return meets(transfer, range) ? LOOK_BOTH | THEN_END : LOOK_NOT;
}

void pending_note_unmap(struct byte_range range, struct pending_transfer **faulty)
{
    visit(choose_unmapped, &range, faulty);
}

static unsigned choose_of_queue(struct pending_transfer *transfer, const void *queue)
{
    return transfer->command.queue == *(const uint64_t *)queue
               ? LOOK_BOTH | (transfer->is_read ? 0 : THEN_END)
               : LOOK_NOT;
}

void pending_note_queue_released(uint64_t queue, struct pending_transfer **faulty)
{
    visit(choose_of_queue, &queue, faulty);
    for (struct pending_transfer *transfer = pending_transfers; transfer; transfer = transfer->next)
        if (transfer->command.queue == queue)
            transfer->lifetime = (struct host_lifetime){0};
}

static unsigned choose_awaited(struct pending_transfer *transfer, const void *awaited)
{
    if (!awaited_has(awaited, transfer->command.stamp))
        return LOOK_NOT;
    transfer->awaited = true;
    return LOOK_BOTH;
}

void pending_before_wait(const struct awaited *awaited, struct pending_transfer **faulty)
{
    visit(choose_awaited, awaited, faulty);
}

static unsigned choose_held(struct pending_transfer *transfer, const void *unused)
{
    (void)unused;
    return transfer->held && !held_is_waiting(transfer->command.stamp) ? LOOK_BOTH : LOOK_NOT;
}

void pending_before_user_event(struct pending_transfer **faulty)
{
    visit(choose_held, NULL, faulty);
    for (struct pending_transfer *transfer = pending_transfers; transfer; transfer = transfer->next)
        transfer->held = transfer->held && held_is_waiting(transfer->command.stamp);
}

static unsigned choose_settled(struct pending_transfer *transfer, const void *failed)
{
    if (!order_is_settled(transfer->command.stamp))
        return LOOK_NOT;
    return LOOK_BOTH | THEN_END | (*(const bool *)failed ? 0 : LOOK_HOLES);
}

void pending_end_settled(bool failed, struct pending_transfer **faulty)
{
    visit(choose_settled, &failed, faulty);
}

/* A kernel that has crashed may have written over anything, so only the page tables are believed. */
static unsigned choose_gone(struct pending_transfer *transfer, const void *unused)
{
    (void)unused;
    transfer->lifetime = (struct host_lifetime){transfer->lifetime.mapped};
    return LOOK_LIFETIME;
}

void pending_find_unmapped(struct pending_transfer **faulty)
{
    visit(choose_gone, NULL, faulty);
}

static unsigned choose_unawaited(struct pending_transfer *transfer, const void *unused)
{
    (void)unused;
    return transfer->is_read && !transfer->awaited ? THEN_REPORT : LOOK_NOT;
}

void pending_find_unawaited(struct pending_transfer **faulty)
{
    visit(choose_unawaited, NULL, faulty);
}
