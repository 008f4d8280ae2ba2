/* Launches kernels. */
#include "api/enqueue.h"
#include "api/handlers.h"
#include "api/images.h"
#include "api/observers.h"
#include "base/debugger.h"
#include "base/host_memory.h"
#include "common/heap.h"
#include "common/options.h"
#include "history/numbers.h"
#include "model/kernel_source.h"

enum { ARGUMENTS_ON_STACK = 48 };

static bool read_sizes(const struct call *call, enum role role, size_t *into, unsigned count)
{
    const void *sizes = call_pointer(call, role);
    for (unsigned i = 0; sizes && i < count; i++)
        if (!call_read_element(&into[i], sizes, i, sizeof *into))
            return false;
    return sizes;
}

static void read_work(const struct call *call, struct launch *launch)
{
    struct work *work = &launch->work;
    launch->is_task = !call_has(call, ROLE_WORK_DIM);
    if (launch->is_task) {
        *work = (struct work){1, true, true, false, {1}, {1}};
        return;
    }
    work->dimensions = call_word(call, ROLE_WORK_DIM);
    if (work->dimensions >= 1 && work->dimensions <= 3) {
        work->has_global = read_sizes(call, ROLE_GLOBAL_SIZE, work->global, work->dimensions);
        work->has_local = read_sizes(call, ROLE_LOCAL_SIZE, work->local, work->dimensions);
        work->has_offset = read_sizes(call, ROLE_WORK_OFFSET, work->offset, work->dimensions);
    }
    launch->sizes_unreadable = !work->has_global || (call_pointer(call, ROLE_LOCAL_SIZE) && !work->has_local);
}

static void check_missing(struct checker *checker, const struct kernel *kernel)
{
    struct strbuf names = {0};
    program_add_kernel_names(&names, kernel->program);
    check_missing_kernel(checker, kernel, strbuf_string(&names));
    strbuf_free(&names);
}

static bool check_layout(struct checker *checker, const struct launch *launch)
{
    const struct outline *outline = launch->facts->outline;
    bool is_settled = true;
    for (unsigned i = 0, count = outline ? outline->signature->count : 0; is_settled && i < count; i++) {
        if (outline->at[i].concern == CONCERN_ELEMENTS)
            is_settled = check_elements(checker, launch, i);
        else if (outline->at[i].concern == CONCERN_VALUE && launch->arguments[i].passed == PASSED_VALUE)
            is_settled = check_passed_value(checker, launch, i);
    }
    return is_settled;
}

static void check_with_outline(struct checker *checker, const struct launch *launch,
                               bool (*one_check)(struct checker *, const struct launch *))
{
    if (one_check(checker, launch))
        return;
    observers_outline_kernel(launch->kernel, launch->queue->device_index, true);
    one_check(checker, launch);
}

static void check(struct checker *checker, const void *subject)
{
    const struct launch *launch = subject;
    if (launch->kernel->missing_name) {
        check_missing(checker, launch->kernel);
        return;
    }
    check_arguments(checker, launch);
    for (unsigned i = 0; i < launch->kernel->signature->count; i++) {
        const struct memory *memory = argument_memory(&launch->arguments[i]);
        if (memory && memory->object.kind == KIND_IMAGE)
            images_check_use(checker, memory);
        if (memory && (memory->root->write_maps || context_is_concurrent(memory->object.context)))
            kernel_source_read(launch->kernel);
    }
    if (!launch->facts->outline)
        observers_outline_kernel(launch->kernel, launch->queue->device_index, false);
    checker->limits = NULL;
    check_with_outline(checker, launch, check_inputs);
    check_with_outline(checker, launch, check_layout);
    checker->limits = &launch->queue->device->limits;
    check_with_outline(checker, launch, check_private_memory);
    EACH_LIMITS (checker, &launch->queue->device->limits) {
        check_work(checker, launch);
        check_resources(checker, launch);
    }
}

static void run_launch(struct call *call, struct launch *launch)
{
    struct enqueue_pass pass;
    enqueue_describe(&pass, call, launch->queue, COMMAND_LAUNCH);
    pass.enqueue.launch = launch;
    launch->facts = &launch->kernel->facts[launch->queue->device_index];
    launch->blocked = enqueue_is_blocked(&pass);
    read_work(call, launch);
    enqueue_run(&pass, call, check, launch);
}

void api_launch(struct call *call)
{
    struct launch launch = {call->name, numbers_next_launch(), &call->here, call_object(call, ROLE_QUEUE),
                            call_object(call, ROLE_KERNEL)};
    if (launch.number == options.trap_at)
        debugger_stop();
    bool known =
        launch.queue && launch.kernel && launch.queue->object.context == launch.kernel->object.context;
    unsigned count = known ? launch.kernel->signature->count : 0;
    struct argument few[ARGUMENTS_ON_STACK];
    struct argument *arguments = count <= COUNT_OF(few) ? few : heap_alloc(count * sizeof *arguments);
    if (!known || !arguments) {
        /* An unknown kernel may write any buffer. */
        if (enqueue_simply(call, COMMAND_OPAQUE))
            object_unseen_calls = true;
        return;
    }
    kernel_take_arguments(launch.kernel, arguments);
    launch.arguments = arguments;
    run_launch(call, &launch);
    if (arguments != few)
        heap_free(arguments);
}

void api_native_kernel(struct call *call)
{
    const cl_mem *list = call_pointer(call, ROLE_LIST);
    bool accepted = enqueue_hiding_order(call, COMMAND_OPAQUE);
    for (cl_uint i = 0; accepted && list && i < call_word(call, ROLE_COUNT); i++) {
        struct memory *memory = object_find_live(list[i], KINDS_MEMORY);
        if (memory)
            memory_note_written(memory, 0, memory->size);
    }
}
