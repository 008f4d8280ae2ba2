#include "instrument/launch_proof.h"

#include "common/heap.h"
#include "common/options.h"
#include "instrument/argument_traits.h"
#include "instrument/buffer_contents.h"

/* In units of effort. A proof may take about 10 ms once, and after that only what its kernel's launches have
 * earned: about 5 µs each, and a little for each work-item. */
enum { MOST_EFFORT = 300000, EFFORT_PER_LAUNCH = 150, WORK_ITEMS_PER_EFFORT = 4096 };
enum { MOST_HARMLESS_WORK_ITEMS = 1 << 24 };
enum { REMEMBERED = 8, MOST_ARGUMENTS = 32, BUFFER_ALIGNMENT = 128 };

union question {
    struct proof_launch launch;
    char room[sizeof(struct proof_launch) + MOST_ARGUMENTS * sizeof(struct proof_argument)];
};

struct answer {
    bool holds;
    struct launch_fills fills;
};

/* One block, with the questions behind it. */
struct kernel_proofs {
    struct lock lock;
    bool has_readable_steps, has_loop;
    uint64_t used_arguments;
    int64_t effort;
    unsigned count;
    struct answer answers[REMEMBERED];
    _Alignas(uint64_t) char questions[];
};

static size_t question_bytes(unsigned arguments)
{
    return sizeof(struct proof_launch) + arguments * sizeof(struct proof_argument);
}

static struct kernel_proofs *proofs_of(struct twin_kernel *kernel, unsigned arguments)
{
    void *present = kernel->proofs;
    struct kernel_proofs *fresh =
        present ? NULL : heap_alloc(sizeof *fresh + REMEMBERED * question_bytes(arguments));
    if (!fresh)
        return present;
    fresh->has_readable_steps = proof_can_read(kernel->steps, kernel->step_room, arguments);
    fresh->used_arguments = fresh->has_readable_steps ? proof_used_arguments(kernel->steps) : 0;
    fresh->has_loop = !fresh->has_readable_steps || step_contains(kernel->steps, STEP_LOOP, -1);
    fresh->effort = MOST_EFFORT;
    if (atomic_compare_exchange_strong(&kernel->proofs, &present, fresh))
        return fresh;
    heap_free(fresh);
    return present;
}

static bool describe_work(const struct work *work, struct proof_launch *question)
{
    for (unsigned i = 0; i < 3; i++) {
        bool is_used = i < work->dimensions;
        question->global[i] = is_used ? work->global[i] : 1;
        question->offset[i] = is_used && work->has_offset ? work->offset[i] : 0;
        question->local[i] = !is_used ? 1 : work->has_local ? work->local[i] : 0;
        if (work->has_local && !question->local[i])
            return false;
    }
    return work->has_global;
}

/* False where a twin would say that it has missed something. */
static bool describe_contents(const struct launch *launch, const struct memory *memory,
                              struct proof_argument *described)
{
    const char *why = NULL;
    struct buffer_contents *contents = contents_pin(memory, &why);
    struct byte_range run = {0, UINT64_MAX};
    bool is_known = contents ? !launch->blocked && contents_written_run(contents, &run) : !why;
    contents_unpin(contents);
    uint64_t start = run.start > memory->offset ? run.start : memory->offset;
    uint64_t end = run.end < memory->offset + memory->size ? run.end : memory->offset + memory->size;
    if (start < end)
        described->written = (struct proof_bytes){start - memory->offset, end - memory->offset};
    return is_known && memory->object.kind == KIND_BUFFER;
}

static bool describe_pointer(const struct launch *launch, unsigned index, struct proof_argument *described)
{
    const struct argument *argument = &launch->arguments[index];
    const struct memory *memory = argument_memory(argument);
    if (!memory)
        return argument->passed != PASSED_POINTER;
    uintptr_t address = (uintptr_t)memory->root->host + memory->offset;
    uint64_t lead = 0;
    if (argument->passed == PASSED_POINTER) {
        memcpy(&address, argument->start, sizeof address);
        lead = address - (uintptr_t)memory->object.handle;
    }
    address |= BUFFER_ALIGNMENT;
    *described = (struct proof_argument){
        .bytes = memory->size - lead, .alignment = address & -address, .start = memory->offset + lead};
    const struct memory *other;
    while (!(other = argument_memory(&launch->arguments[described->storage])) || other->root != memory->root)
        described->storage++;
    return lead < memory->size && (!options.uninitialized || describe_contents(launch, memory, described));
}

static uint64_t bits_of(const struct argument *argument)
{
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        uint64_t whole;
    } value;
    memcpy(&value, argument->start, sizeof value);
    return argument->size == 1   ? value.byte
           : argument->size == 2 ? value.half
           : argument->size == 4 ? value.word
                                 : value.whole;
}

static bool describe(const struct launch *launch, const struct twin_kernel *kernel, uint64_t used,
                     struct proof_launch *question)
{
    question->argument_count = launch->kernel->signature->count;
    question->checks = (options.races ? PROTOCOL_CHECK_RACES : 0) |
                       (options.uninitialized ? PROTOCOL_CHECK_UNINITIALIZED : 0);
    for (unsigned i = 0; i < question->argument_count; i++) {
        const struct argument *argument = &launch->arguments[i];
        struct proof_argument *described = &question->arguments[i];
        *described = (struct proof_argument){0};
        if (kernel->parameters[i] == 'g' && !describe_pointer(launch, i, described))
            return false;
        if (kernel->parameters[i] == 'l' && argument->passed == PASSED_LOCAL)
            described->bytes = argument->size;
        if (kernel->parameters[i] == 'v' && argument->passed == PASSED_VALUE && used >> i & 1)
            *described = (struct proof_argument){argument->size, bits_of(argument)};
    }
    return describe_work(&launch->work, question);
}

/* The caller of these two holds the lock. */
static bool recall(const struct kernel_proofs *proofs, const struct proof_launch *question,
                   struct answer *answer)
{
    size_t bytes = question_bytes(question->argument_count);
    for (unsigned i = 0; i < proofs->count && i < REMEMBERED; i++) {
        if (memcmp(proofs->questions + i * bytes, question, bytes) == 0) {
            *answer = proofs->answers[i];
            return true;
        }
    }
    return false;
}

static void remember(struct kernel_proofs *proofs, const struct proof_launch *question, struct answer answer)
{
    size_t bytes = question_bytes(question->argument_count), place = proofs->count++ % REMEMBERED;
    memcpy(proofs->questions + place * bytes, question, bytes);
    proofs->answers[place] = answer;
}

static struct answer prove(const struct protocol_step *steps, const struct proof_launch *question,
                           int64_t *effort)
{
    struct proof_bytes fills[MOST_ARGUMENTS];
    struct answer answer = {proof_holds(steps, question, fills, effort)};
    for (unsigned i = 0; answer.holds && i < question->argument_count; i++) {
        if (!fills[i].end)
            continue;
        if (answer.fills.count == COUNT_OF(answer.fills.bytes))
            return (struct answer){false};
        answer.fills.arguments[answer.fills.count] = i;
        answer.fills.bytes[answer.fills.count++] = fills[i];
    }
    return answer;
}

static int64_t effort_earned(const struct proof_launch *question)
{
    double items = (double)question->global[0] * (double)question->global[1] * (double)question->global[2];
    double earned = EFFORT_PER_LAUNCH + items / WORK_ITEMS_PER_EFFORT;
    return earned < MOST_EFFORT ? (int64_t)earned : MOST_EFFORT;
}

bool launch_proof_holds(const struct launch *launch, const struct twin *twin, struct twin_kernel *kernel,
                        struct launch_fills *fills)
{
    unsigned arguments = launch->kernel->signature->count;
    /* A program's variables live in its twin. */
    if (!options.prove || !kernel->steps || twin->needs.has_state || arguments > MOST_ARGUMENTS ||
        argument_traits_may_forbid(launch, kernel->traits))
        return false;
    struct kernel_proofs *proofs = proofs_of(kernel, arguments);
    union question question;
    if (!proofs || !proofs->has_readable_steps ||
        !describe(launch, kernel, proofs->used_arguments, &question.launch))
        return false;

    struct answer answer = {false};
    lock_take(&proofs->lock);
    if (proofs->effort < MOST_EFFORT)
        proofs->effort += effort_earned(&question.launch);
    bool is_asked = !recall(proofs, &question.launch, &answer) && proofs->effort > 0;
    lock_drop(&proofs->lock);
    if (is_asked) {
        int64_t left = MOST_EFFORT;
        answer = prove(kernel->steps, &question.launch, &left);
        lock_take(&proofs->lock);
        proofs->effort -= MOST_EFFORT - left;
        remember(proofs, &question.launch, answer);
        lock_drop(&proofs->lock);
    }
    *fills = answer.fills;
    return answer.holds;
}

/* A proof says nothing of a run-time limit, a CPU's stack, or host memory that goes away. */
bool launch_proof_is_harmless(const struct launch *launch, struct twin_kernel *kernel)
{
    const struct kernel_proofs *proofs = kernel->proofs;
    const struct device *device = launch->queue->device;
    bool is_harmless = twin_kernel_is_launched_often(kernel) && !proofs->has_loop && device->is_nvidia &&
                       !device->run_time_limit;
    uint64_t items = 1;
    for (unsigned i = 0; is_harmless && i < launch->work.dimensions; i++)
        is_harmless = !__builtin_mul_overflow(items, launch->work.global[i], &items) &&
                      items <= MOST_HARMLESS_WORK_ITEMS;
    for (unsigned i = 0; is_harmless && i < launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        is_harmless = !memory || (memory->object.kind == KIND_BUFFER && !memory->root->host);
    }
    return is_harmless;
}
