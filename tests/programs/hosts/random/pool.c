/* The objects that the sequence has made, and how many references it holds to each. */
#include "sequence.h"

enum { CAPACITY = 8192, UNTOUCHED = 12345 };

static struct held {
    enum kind kind;
    void *handle;
    int references;
} pool[CAPACITY];
static int pool_size;

static cl_int last_code;
static cl_command_queue busy_queue;

cl_int *code_output(void)
{
    last_code = UNTOUCHED;
    return rarely() ? NULL : &last_code;
}

static void add(enum kind kind, void *handle)
{
    EXPECT(pool_size < CAPACITY);
    pool[pool_size++] = (struct held){kind, handle, 1};
}

void *keep(enum kind kind, const char *call, void *handle)
{
    report(call, last_code);
    if (handle) {
        host_say("  object %d", pool_size);
        add(kind, handle);
    }
    return handle;
}

void keep_event(cl_event event)
{
    host_say("  event %d", pool_size);
    add(EVENT, event);
}

static struct held *draw_held(enum kind kind, bool live)
{
    struct held *chosen = NULL;
    unsigned seen = 0;
    for (struct held *held = pool; held < pool + pool_size; held++)
        if (held->kind == kind && (held->references > 0) == live && draw(++seen) == 0)
            chosen = held;
    return chosen;
}

void *pick_live(enum kind kind)
{
    const struct held *held = draw_held(kind, true);
    return held ? held->handle : NULL;
}

void *pick(enum kind kind)
{
    if (!rarely())
        return pick_live(kind);
    if (!sequence.forgiving || draw(3) == 0)
        return NULL;
    const struct held *held = draw(3) ? draw_held(kind, false) : draw_held((kind + 1) % KINDS, true);
    return held ? held->handle : NULL;
}

void finish_work(void)
{
    if (busy_queue)
        TRY(clFinish, busy_queue);
    busy_queue = NULL;
}

cl_command_queue pick_queue(void)
{
    cl_command_queue queue = pick(QUEUE);
    if (queue && queue != busy_queue) {
        finish_work();
        busy_queue = queue;
    }
    return queue;
}

int number_of(const void *handle)
{
    /* Newest first, because a driver may have given the handle out before. */
    int number = pool_size - 1;
    while (number >= 0 && pool[number].handle != handle)
        number--;
    return number;
}

#define COUNT_REFERENCE(Verb, kind, handle)                    \
    ((kind) == CONTEXT   ? TRY(cl##Verb##Context, handle)      \
     : (kind) == QUEUE   ? TRY(cl##Verb##CommandQueue, handle) \
     : (kind) == SAMPLER ? TRY(cl##Verb##Sampler, handle)      \
     : (kind) == PROGRAM ? TRY(cl##Verb##Program, handle)      \
     : (kind) == KERNEL  ? TRY(cl##Verb##Kernel, handle)       \
     : (kind) == EVENT   ? TRY(cl##Verb##Event, handle)        \
                         : TRY(cl##Verb##MemObject, handle))

static enum kind draw_kind(void)
{
    return pool[draw((size_t)pool_size)].kind;
}

void retain_one(void)
{
    enum kind kind = draw_kind();
    void *handle = pick(kind);
    if (COUNT_REFERENCE(Retain, kind, handle) == CL_SUCCESS)
        pool[number_of(handle)].references++;
}

/* PoCL aborts at a launch whose argument is gone, and may crash if work outlives its queue. */
static void prepare_for_death(const struct held *dying)
{
    if (dying->kind == QUEUE)
        finish_work();
    for (struct held *held = pool; dying->kind == BUFFER && held < pool + pool_size; held++)
        if (held->kind == KERNEL && held->references > 0)
            TRY(clSetKernelArg, held->handle, 0, sizeof(cl_mem), NULL);
}

void release_one(void)
{
    enum kind kind = draw_kind();
    void *handle = pick(kind);
    struct held *held = handle ? &pool[number_of(handle)] : NULL;
    if (held && held->references == 1) {
        /* The objects of the job stay, so that right calls remain possible. */
        if (handle == sequence.job.context || handle == sequence.job.queue || handle == sequence.job.buffer ||
            handle == sequence.job.program || handle == sequence.job.kernel)
            return;
        if (!sequence.forgiving)
            prepare_for_death(held);
    }
    if (COUNT_REFERENCE(Release, kind, handle) == CL_SUCCESS && held)
        held->references--;
}
