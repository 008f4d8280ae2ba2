#include "model/object.h"

#include "base/heap.h"
#include "base/table.h"
#include "model/origin.h"

#include <inttypes.h>

enum { GRAVEYARDS = 64, GRAVES = 64 };

/* The last objects to be retired. Events have their own, or their churn would push out the rest. */
struct graveyard {
    _Alignas(64) atomic_uint next;
    struct object *_Atomic graves[GRAVES];
};

atomic_bool object_unseen_calls;
static struct table objects;
static struct graveyard graveyards[2][GRAVEYARDS];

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
    origin_note_creation(object);
    if (table_put(&objects, (uintptr_t)object->handle, object))
        return true;
    object_unseen_calls = true;
    origin_note_references(object, -1);
    object_unhold(object);
    return false;
}

void *object_find(const void *handle, unsigned kinds)
{
    struct object *object = table_get(&objects, (uintptr_t)handle);
    return object && KIND_BIT(object->kind) & kinds ? object : NULL;
}

void *object_find_live(const void *handle, unsigned kinds)
{
    struct object *object = object_find(handle, kinds);
    return object && !object->retired ? object : NULL;
}

void object_forget_handle(const void *handle)
{
    table_remove(&objects, (uintptr_t)handle, table_get(&objects, (uintptr_t)handle));
}

void object_each(void (*visit)(void *object, void *closure), void *closure)
{
    table_each(&objects, visit, closure);
}

/* The program may fetch a released parent from its child with a query, and retain it again. */
void object_retain(struct object *object)
{
    if (object->references++ > 0)
        return;
    object_hold(object);
    origin_note_references(object, 1);
}

bool object_release(struct object *object, struct here *here)
{
    int before = object->references;
    while (before > 0 && !atomic_compare_exchange_weak(&object->references, &before, before - 1))
        continue;
    if (before != 1)
        return false;
    object->released = stack_here(here);
    origin_note_references(object, -1);
    object_unhold(object);
    return true;
}

static void bury(struct object *object)
{
    uint64_t spread = table_mix(0, (uintptr_t)object->handle) >> 32;
    struct graveyard *yard = &graveyards[object->kind == KIND_EVENT][spread % GRAVEYARDS];
    struct object *oldest = atomic_exchange(&yard->graves[yard->next++ % GRAVES], object);
    if (oldest) {
        table_remove(&objects, (uintptr_t)oldest->handle, oldest);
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
    origin_note_retirement(object);
    if (object->parent)
        object_unhold(object->parent);
    bury(object);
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
    object_unpin(object->parent);
    heap_free(object);
}

const char *object_kind_name(enum object_kind kind)
{
    static const char *const names[KIND_COUNT] = {"context", "queue",   "buffer", "image", "allocation",
                                                  "sampler", "program", "kernel", "event", "command buffer"};
    return names[kind];
}

struct phrase object_label(enum object_kind kind, uint64_t number, const char *name)
{
    struct phrase label = text_phrase("%s %" PRIu64, object_kind_name(kind), number);
    return name ? text_phrase("%s \"%.60s\"", label.string, name) : label;
}

struct phrase object_describe(const struct object *object)
{
    return object_label(object->kind, object->number, object->name);
}
