/* Shadows of the program's OpenCL objects, found by handle. They mirror the reference counts without
 * retaining anything. A released one is remembered for a while, so that a late use can be explained.
 * A handle with no shadow is unknown, which does not make it invalid. */
#ifndef MODEL_OBJECT_H
#define MODEL_OBJECT_H

#include "common/lock.h"
#include "common/phrase.h"
#include "model/device.h"
#include "stack/stack.h"

/* State that a higher layer keeps with an object. drop runs when the object is retired: just before
 * the release that ends it is forwarded, with no lock held. */
struct attachment {
    void (*drop)(struct attachment *);
};

struct object {
    void *handle;
    uint64_t number; /* from 1, within its kind */
    struct object *parent;
    struct context *context; /* NULL if the context is unknown */
    const char *call;        /* that created it */
    const struct stack *created, *_Atomic released;
    const char *_Atomic name; /* from clblame_name */
    struct allocation_site *made_at;
    uint64_t device_bytes;
    struct attachment *_Atomic attachment;
    /* A second, for the order of commands. It is dropped when the shadow is freed. */
    struct attachment *_Atomic ordering;
    void (*clean)(struct object *, bool last); /* runs at retirement, then again before the memory goes */
    atomic_int references;                     /* the program's */
    atomic_int holds;                          /* children and callbacks, plus 1 while referenced */
    atomic_int pins;                           /* keep this struct, not the OpenCL object */
    struct lock lock;
    unsigned char kind;
    atomic_bool retired;
};

/* It is declared here because every object belongs to one. context.h has its functions. */
struct context {
    struct object object;
    const struct driver *driver;
    struct memory_usage *usage;
    atomic_bool lingering;        /* released by the program, kept alive by its children */
    atomic_int hidden_references; /* those that clblame's private objects add to the driver's count */
    atomic_uint queue_count;      /* of those that are not retired */
    atomic_bool had_out_of_order;
    unsigned device_count;
    struct context_device {
        cl_device_id handle; /* may be a sub-device */
        struct device *device;
    } devices[];
};

/* Set once the program has called an extension that clblame does not model. Objects may then have been
 * created, retained or written out of sight. */
extern atomic_bool object_unseen_calls;

/* A zeroed shadow of `size` bytes that starts with a struct object. When out of memory it returns NULL,
 * and forgets any earlier object with this handle. */
void *object_new(enum object_kind kind, size_t size, void *handle, struct object *parent);
/* Makes a filled shadow findable. False, with the shadow gone, when out of memory. */
bool object_publish(struct object *object, const char *call, const struct stack *created);

/* The object, live or retired, if it is of one of these kinds. */
void *object_find(const void *handle, unsigned kinds);
/* The same, but NULL for a retired one. */
void *object_find_live(const void *handle, unsigned kinds);
void object_forget_handle(const void *handle);
void object_each(void (*visit)(void *object, void *closure), void *closure);

void object_retain(struct object *object);
/* Call before forwarding: the driver may hand the same handle to another thread at once. True for the
 * program's last release. */
bool object_release(struct object *object, struct here *here);

void object_hold(struct object *object);
void object_unhold(struct object *object);
void object_pin(struct object *object);
void object_unpin(struct object *object);

/* buffer 3, or buffer 3 "rays" */
struct phrase object_label(enum object_kind kind, uint64_t number, const char *name);
struct phrase object_describe(const struct object *object);

#endif
