#include "model/object.h"

#include "common/hash_map.h"
#include "common/heap.h"

#include <inttypes.h>

enum { RINGS = 64, RING_SLOTS = 64 };

/* The last objects to be retired. Events have rings of their own, or their churn would push out the rest. */
struct retired_ring {
    _Alignas(64) atomic_uint next;
    struct object *_Atomic slots[RING_SLOTS];
};

atomic_bool object_unseen_calls;
static struct hash_map objects;
static struct retired_ring retired_rings[2][RINGS];

void *object_new(enum object_kind kind, size_t size, void *handle, struct object *parent)
{
    static _Atomic uint64_t made[KIND_COUNT];
    struct object *object = heap_alloc(size);
    if (!object) {
        object_forget_handle(handle);
        object_unseen_calls = true;
        return NULL;
    }
    *object = (struct object){.handle = handle, .kind = kind, .references = 1, .holds = 1, .pins = 1};
    object->number = ++made[kind];
    object->parent = parent;
    if (parent) {
        object_hold(parent);
        object_pin(parent);
    }
    object->context = kind == KIND_CONTEXT ? (struct context *)object : parent ? parent->context : NULL;
    return object;
}

bool object_publish(struct object *object, const char *call, const struct stack *created)
{
    object->call = call;
    object->created = created;
    object->made_at = allocation_site_note_creation(
        call, created, object->kind, object->context ? object->context->usage : NULL, object->device_bytes);
    if (hash_map_put(&objects, (uintptr_t)object->handle, object))
        return true;
    object_unseen_calls = true;
    allocation_site_note_references(object->made_at, -1);
    object_unhold(object);
    return false;
}

void *object_find(const void *handle, unsigned kinds)
{
    struct object *object = hash_map_get(&objects, (uintptr_t)handle);
    return object && KIND_BIT(object->kind) & kinds ? object : NULL;
}

void *object_find_live(const void *handle, unsigned kinds)
{
    struct object *object = object_find(handle, kinds);
    return object && !object->retired ? object : NULL;
}

void object_forget_handle(const void *handle)
{
    hash_map_remove(&objects, (uintptr_t)handle, hash_map_get(&objects, (uintptr_t)handle));
}

void object_each(void (*visit)(void *object, void *closure), void *closure)
{
    hash_map_each(&objects, visit, closure);
}

/* The program may fetch a released parent from its child with a query, and retain it again. */
void object_retain(struct object *object)
{
    if (object->references++ > 0)
        return;
    object_hold(object);
    allocation_site_note_references(object->made_at, 1);
}

bool object_release(struct object *object, struct here *here)
{
    int before = object->references;
    while (before > 0 && !atomic_compare_exchange_weak(&object->references, &before, before - 1))
        continue;
    if (before != 1)
        return false;
    object->released = stack_here(here);
    allocation_site_note_references(object->made_at, -1);
    object_unhold(object);
    return true;
}

static void remember_retired(struct object *object)
{
    uint64_t spread = hash_mix(0, (uintptr_t)object->handle) >> 32;
    struct retired_ring *ring = &retired_rings[object->kind == KIND_EVENT][spread % RINGS];
    struct object *oldest = atomic_exchange(&ring->slots[ring->next++ % RING_SLOTS], object);
    if (oldest) {
        hash_map_remove(&objects, (uintptr_t)oldest->handle, oldest);
        object_unpin(oldest);
    }
}

void object_hold(struct object *object)
{
    object->holds++;
}

void object_unhold(struct object *object)
{
    if (--object->holds > 0 || atomic_exchange(&object->retired, true))
        return;
    struct attachment *attachment = object->attachment ? atomic_exchange(&object->attachment, NULL) : NULL;
    if (attachment)
        attachment->drop(attachment);
    if (object->clean)
        object->clean(object, false);
    allocation_site_note_retirement(object->made_at, object->device_bytes);
    if (object->parent)
        object_unhold(object->parent);
    remember_retired(object);
}

void object_pin(struct object *object)
{
    object->pins++;
}

void object_unpin(struct object *object)
{
    if (!object || --object->pins > 0)
        return;
    if (object->clean)
        object->clean(object, true);
    if (object->ordering)
        object->ordering->drop(object->ordering);
    object_unpin(object->parent);
    heap_free(object);
}

struct phrase object_label(enum object_kind kind, uint64_t number, const char *name)
{
    struct phrase label = phrase_printf("%s %" PRIu64, object_kind_name(kind), number);
    return name ? phrase_printf("%s \"%.60s\"", label.string, name) : label;
}

struct phrase object_describe(const struct object *object)
{
    return object_label(object->kind, object->number, object->name);
}
