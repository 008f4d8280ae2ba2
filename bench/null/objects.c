/* Objects take real memory, so that one which is never released shows in the size of the process. */
#include "null.h"

#include <stdlib.h>
#include <string.h>

enum { QUARANTINE = 8192 };

/* The spare events of one thread. Other threads hand theirs back through `returned`. */
struct pool {
    _Alignas(64) struct object *spare;
    struct object *_Atomic returned;
};

static _Thread_local __attribute__((tls_model("initial-exec"))) struct pool *own_pool;

static void *allocate_line(void)
{
    void *line = aligned_alloc(64, 64);
    if (!line)
        abort();
    return memset(line, 0, 64);
}

void *object_create(cl_int *code)
{
    struct object *object = allocate_line();
    object->dispatch = &null_dispatch;
    atomic_init(&object->references, 1);
    if (code)
        *code = CL_SUCCESS;
    return object;
}

void *object_create_event(void)
{
    struct pool *pool = own_pool ? own_pool : (own_pool = allocate_line());
    struct object *event = pool->spare ? pool->spare : atomic_exchange(&pool->returned, NULL);
    if (!event)
        event = object_create(NULL);
    pool->spare = event->next;
    event->pool = pool;
    atomic_store_explicit(&event->references, 1, memory_order_relaxed);
    return event;
}

static void return_to_pool(struct object *event)
{
    struct pool *pool = event->pool;
    if (pool == own_pool) {
        event->next = pool->spare;
        pool->spare = event;
        return;
    }
    event->next = pool->returned;
    while (!atomic_compare_exchange_weak(&pool->returned, &event->next, event))
        continue;
}

/* Handles that come back only after a while are the harder case for whoever remembers released ones. */
static void free_later(struct object *object)
{
    static struct object *_Atomic waiting[QUARANTINE];
    static atomic_uint next;
    free(atomic_exchange(&waiting[next++ % QUARANTINE], object));
}

static cl_int retain(struct object *object)
{
    object->references++;
    return CL_SUCCESS;
}

static cl_int release(struct object *object)
{
    /* The only holder needs no costly atomic operation. */
    if (object->references > 1 && --object->references > 0)
        return CL_SUCCESS;
    if (object->pool)
        return_to_pool(object);
    else
        free_later(object);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *code)
{
    return object_create(code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    struct object *queue = object_create(code);
    queue->properties = properties;
    return (cl_command_queue)queue;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    return object_create(code);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *code)
{
    return object_create(code);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    if (strncmp(name, "missing", strlen("missing")) == 0) {
        if (code)
            *code = CL_INVALID_KERNEL_NAME;
        return NULL;
    }
    struct object *kernel = object_create(code);
    memcpy(kernel->name, name, strnlen(name, sizeof kernel->name - 1));
    return (cl_kernel)kernel;
}

static cl_event create_user_event(cl_context context, cl_int *code)
{
    return object_create(code);
}

#define COUNT_REFERENCES(Kind)                     \
    null_dispatch.clRetain##Kind = (void *)retain; \
    null_dispatch.clRelease##Kind = (void *)release

void objects_install(void)
{
    null_dispatch.clCreateContext = create_context;
    null_dispatch.clCreateCommandQueue = create_queue;
    null_dispatch.clCreateBuffer = create_buffer;
    null_dispatch.clCreateProgramWithSource = create_program;
    null_dispatch.clBuildProgram = build_program;
    null_dispatch.clCreateKernel = create_kernel;
    null_dispatch.clCreateUserEvent = create_user_event;
    COUNT_REFERENCES(Context);
    COUNT_REFERENCES(CommandQueue);
    COUNT_REFERENCES(MemObject);
    COUNT_REFERENCES(Program);
    COUNT_REFERENCES(Kernel);
    COUNT_REFERENCES(Event);
}
