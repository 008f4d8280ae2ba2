#include "model/origin.h"

#include "base/heap.h"
#include "base/table.h"
#include "model/context.h"

static struct table origins;
static struct origin *_Atomic first;
static _Atomic uint64_t round_now;

static struct origin *origin_of(const struct object *object, struct ledger *ledger)
{
    uint64_t key = table_mix(table_mix(object->kind, (uintptr_t)object->created), (uintptr_t)ledger) | 1;
    struct origin *kept = table_get(&origins, key);
    struct origin *origin = kept ? NULL : heap_alloc(sizeof *origin);
    if (!origin)
        return kept;
    *origin = (struct origin){
        .call = object->call, .stack = object->created, .kind = object->kind, .ledger = ledger};
    kept = table_add(&origins, key, origin);
    if (kept != origin) {
        heap_free(origin);
        return kept;
    }
    origin->next = first;
    while (!atomic_compare_exchange_weak(&first, &origin->next, origin))
        continue;
    return origin;
}

void origin_note_creation(struct object *object)
{
    struct ledger *ledger = object->context ? object->context->ledger : NULL;
    struct origin *origin = object->origin = origin_of(object, ledger);
    if (!origin)
        return;
    if (object->device_bytes) {
        origin->bytes += object->device_bytes;
        if (ledger && atomic_fetch_add(&ledger->bytes, object->device_bytes) <= ledger->capacity) {
            ledger->tipped_by = origin;
            ledger->tipping_bytes = object->device_bytes;
        }
    }
    uint64_t live = ++origin->live, round = round_now;
    if (live > origin->peak) {
        origin->peak = live;
        origin->rounds += atomic_exchange(&origin->last_round, round) != round;
    }
}

void origin_note_references(const struct object *object, int change)
{
    struct origin *origin = object->origin;
    if (!origin)
        return;
    uint64_t live = atomic_fetch_add(&origin->live, change) + change;
    if (live < origin->peak / 2) {
        origin->peak = live;
        origin->rounds = 0;
    }
}

void origin_note_retirement(const struct object *object)
{
    struct origin *origin = object->origin;
    if (!origin || !object->device_bytes)
        return;
    origin->bytes -= object->device_bytes;
    if (origin->ledger)
        origin->ledger->bytes -= object->device_bytes;
}

void origin_note_wait(uint64_t launches)
{
    atomic_store_explicit(&round_now, launches, memory_order_relaxed);
}

struct origin *origin_first(void)
{
    return first;
}
