#include "object.h"

#include <sys/mman.h>

enum { DELAYED_HANDLES = 8192 };

struct destructor {
    void (*function)(void *handle, void *data);
    void *data;
    struct destructor *next;
};

/* The spare objects of one kind and thread. Other threads hand theirs back through returned. */
struct pool {
    struct object *spare;
    struct object *_Atomic returned;
};

char *object_arena;
void *object_dispatch_data;
static const cl_icd_dispatch *the_dispatch;
static _Thread_local __attribute__((tls_model("initial-exec"))) struct pool *own_pools;

void object_start(const cl_icd_dispatch *dispatch)
{
    the_dispatch = dispatch;
    object_arena =
        mmap(NULL, OBJECT_ARENA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (object_arena == MAP_FAILED)
        abort();
}

static void *new_slot(void)
{
    static atomic_size_t used;
    size_t offset = atomic_fetch_add(&used, OBJECT_SLOT);
    if (offset >= OBJECT_ARENA)
        abort();
    return object_arena + offset;
}

/* The newest spare object comes first, so a released handle is the next one to be given out. */
static struct object *take_from_pool(enum kind kind)
{
    if (!own_pools)
        own_pools = allocate(KINDS * sizeof *own_pools);
    struct pool *pool = &own_pools[kind];
    struct object *object = pool->spare ? pool->spare : atomic_exchange(&pool->returned, NULL);
    if (!object)
        object = new_slot();
    pool->spare = object->next_spare;
    object->pool = pool;
    return object;
}

static void return_to_pool(struct object *object)
{
    static struct object *_Atomic delayed[DELAYED_HANDLES];
    static atomic_uint next;
    if (personality.delays_handle_reuse && object->kind != EVENT)
        object = atomic_exchange(&delayed[next++ % DELAYED_HANDLES], object);
    if (!object || settings.fresh_handles)
        return;
    struct pool *pool = object->pool;
    if (own_pools && pool == &own_pools[object->kind]) {
        object->next_spare = pool->spare;
        pool->spare = object;
        return;
    }
    object->next_spare = pool->returned;
    while (!atomic_compare_exchange_weak(&pool->returned, &object->next_spare, object))
        continue;
}

void *object_create(enum kind kind, size_t size, void *parent)
{
    struct object *object = take_from_pool(kind);
    if (size > sizeof *object)
        memset(object + 1, 0, size - sizeof *object);
    object->dispatch = the_dispatch;
    object->dispatch_data = object_dispatch_data;
    object->kind = kind;
    object->generation++;
    object->parent = parent;
    object->context = parent ? ((struct object *)parent)->context : (cl_context)object;
    object->inner = NULL;
    object->destroy = NULL;
    atomic_store_explicit(&object->references, 1, memory_order_relaxed);
    atomic_store_explicit(&object->holds, 1, memory_order_relaxed);
    if (parent && !personality.immediate)
        object_hold(parent);
    return object;
}

void *object_wrap(enum kind kind, size_t size, void *parent, void *inner, cl_int *code_out)
{
    if (pocl_device && !inner)
        return NULL;
    struct object *object = object_create(kind, size, parent);
    object->inner = inner;
    if (code_out)
        *code_out = CL_SUCCESS;
    return object;
}

cl_int object_refuse(enum kind kind)
{
    static const cl_int codes[KINDS] = {
        [PLATFORM] = CL_INVALID_PLATFORM,   [DEVICE] = CL_INVALID_DEVICE,     [CONTEXT] = CL_INVALID_CONTEXT,
        [QUEUE] = CL_INVALID_COMMAND_QUEUE, [MEMORY] = CL_INVALID_MEM_OBJECT, [SAMPLER] = CL_INVALID_SAMPLER,
        [PROGRAM] = CL_INVALID_PROGRAM,     [KERNEL] = CL_INVALID_KERNEL,     [EVENT] = CL_INVALID_EVENT,
        [COMMAND_BUFFER] = CL_INVALID_VALUE};
    return refuse(codes[kind]);
}

static void release_inner(enum kind kind, void *inner)
{
    if (kind == CONTEXT)
        pocl.clReleaseContext(inner);
    else if (kind == QUEUE)
        pocl.clReleaseCommandQueue(inner);
    else if (kind == MEMORY)
        pocl.clReleaseMemObject(inner);
    else if (kind == SAMPLER)
        pocl.clReleaseSampler(inner);
    else if (kind == PROGRAM)
        pocl.clReleaseProgram(inner);
    else
        pocl.clReleaseKernel(inner);
}

/* Returns whether count has reached 0. Its only owner needs no costly atomic operation. */
static bool count_down(atomic_uint *count)
{
    if (*count > 1)
        return --*count == 0;
    atomic_store_explicit(count, 0, memory_order_relaxed);
    return true;
}

void object_hold(void *handle)
{
    ((struct object *)handle)->holds++;
}

void object_drop(void *handle)
{
    struct object *object = handle;
    if (!count_down(&object->holds))
        return;
    if (object->inner)
        release_inner(object->kind, object->inner);
    if (object->destroy)
        object->destroy(object);
    for (struct destructor *first; (first = object->destructors); free(first)) {
        object->destructors = first->next;
        first->function(object, first->data);
    }
    if (object->parent && !personality.immediate)
        object_drop(object->parent);
    return_to_pool(object);
}

cl_int object_retain(enum kind kind, void *handle)
{
    REQUIRE(kind, handle);
    if (((struct object *)handle)->references++ == 0)
        object_hold(handle);
    return CL_SUCCESS;
}

cl_int object_release(enum kind kind, void *handle)
{
    struct object *object = handle;
    if (!object_is(kind, handle) || object->references == 0)
        return object_refuse(kind);
    if (count_down(&object->references))
        object_drop(object);
    return CL_SUCCESS;
}

cl_uint object_users(const void *handle)
{
    const struct object *object = handle;
    return object->references + object->holds - (object->references > 0);
}

cl_int object_add_destructor(enum kind kind, void *handle, void (*function)(void *, void *), void *data)
{
    REQUIRE(kind, handle);
    if (!function)
        return refuse(CL_INVALID_VALUE);
    struct object *object = handle;
    struct destructor destructor = {function, data, object->destructors};
    object->destructors = duplicate(&destructor, sizeof destructor);
    return CL_SUCCESS;
}

#define COUNTED(Name, type, kind)            \
    cl_int clRetain##Name(type handle)       \
    {                                        \
        return object_retain(kind, handle);  \
    }                                        \
    cl_int clRelease##Name(type handle)      \
    {                                        \
        return object_release(kind, handle); \
    }

COUNTED(Context, cl_context, CONTEXT)
COUNTED(MemObject, cl_mem, MEMORY)
COUNTED(Sampler, cl_sampler, SAMPLER)
COUNTED(Program, cl_program, PROGRAM)
COUNTED(Kernel, cl_kernel, KERNEL)
