/* What every handle points to. Objects lie in one arena and their memory is never given back, so any
 * handle can be checked: a stale one gets an error and not a crash. Nothing here takes a lock. */
#ifndef SIMGPU_OBJECT_H
#define SIMGPU_OBJECT_H

#include "pocl.h"
#include "settings.h"

#include <stdint.h>

enum kind {
    PLATFORM,
    DEVICE,
    CONTEXT,
    QUEUE,
    MEMORY,
    SAMPLER,
    PROGRAM,
    KERNEL,
    EVENT,
    COMMAND_BUFFER,
    KINDS
};

/* Whole cache lines, so that threads do not share one. */
enum { OBJECT_SLOT = 384, OBJECT_ARENA = OBJECT_SLOT << 22 };

/* The first member, called base, of each kind's struct. */
struct object {
    const cl_icd_dispatch *dispatch;
    /* The loader's, under cl_khr_icd 2.0. */
    void *dispatch_data;
    enum kind kind;
    /* Tells apart the objects that have had this handle. */
    unsigned generation;
    /* References are the program's. Holds are the driver's, plus one while there are references. */
    atomic_uint references, holds;
    /* What the object was made from, which it holds. */
    void *parent;
    cl_context context;
    /* PoCL's object, if there is one. */
    void *inner;
    /* Frees what the kind's own members own. */
    void (*destroy)(void *self);
    struct destructor *destructors;
    struct pool *pool;
    struct object *next_spare;
};

extern char *object_arena;
/* What new objects get as their dispatch_data. */
extern void *object_dispatch_data;

void object_start(const cl_icd_dispatch *dispatch);

/* A zeroed object of size bytes with one reference. */
void *object_create(enum kind kind, size_t size, void *parent);
/* The same for the result of POCL_CREATE. It is NULL if PoCL refused, and otherwise reports success. */
void *object_wrap(enum kind kind, size_t size, void *parent, void *inner, cl_int *code_out);

/* Whether handle is a live object of that kind. Memory counts only while the program has a reference. */
static inline bool object_is(enum kind kind, const void *handle)
{
    const struct object *object = handle;
    size_t offset = (uintptr_t)handle - (uintptr_t)object_arena;
    return offset < OBJECT_ARENA && offset % OBJECT_SLOT == 0 && object->kind == kind &&
           (kind == MEMORY ? object->references : object->holds) > 0;
}

static inline void *inner(const void *handle)
{
    return handle ? ((const struct object *)handle)->inner : NULL;
}

/* The error for a handle that is no live object of that kind. */
cl_int object_refuse(enum kind kind);
#define REQUIRE(kind, handle)     \
    if (!object_is(kind, handle)) \
    return object_refuse(kind)
#define REQUIRE_TO_CREATE(kind, handle) \
    if (!object_is(kind, handle))       \
    return refuse_creation(code_out, object_refuse(kind))

void object_hold(void *handle);
void object_drop(void *handle);
cl_int object_retain(enum kind kind, void *handle);
cl_int object_release(enum kind kind, void *handle);
/* The reference count as drivers give it for contexts and programs, with the objects made from them. */
cl_uint object_users(const void *handle);
cl_int object_add_destructor(enum kind kind, void *handle, void (*function)(void *, void *), void *data);

#endif
