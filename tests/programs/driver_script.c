/* Does what each word of its command line says and prints the answers, for the tests of the test driver's
 * personalities. It runs with PoCL or without. The words are in the table at the end. */
#include "../fake_driver/hsa/runtime.h"
#include "helper.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LAUNCHES = 32, FAR_COUNT = 1 << 24, PAGE_OF_NUMBERS = 1024 };

static const char source[] = "kernel void poke(global int *data, int count) { data[count] = 1; }\n"
                             "kernel void large_local(global int *data, int count)\n"
                             "{\n"
                             "    volatile local int tile[32768];\n"
                             "    tile[count] = 1;\n"
                             "    *data = tile[0];\n"
                             "}\n";

static cl_program program;
static cl_command_queue queue;
static cl_mem numbers;
static cl_int *data;
/* Mapped memory. Mark i reads the number i + 1 into it. */
static volatile cl_int *marks;
static cl_event events[MOST_LAUNCHES], gate, next_wait;
static int launch_count, mark_count;

static void launch(const char *name, cl_int count)
{
    cl_kernel kernel = probe_kernel(program, name);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, data));
    CHECK(clSetKernelArg(kernel, 1, sizeof count, &count));
    helper_launch(queue, kernel, next_wait, &events[launch_count++]);
    next_wait = NULL;
}

static cl_int status_of(int i)
{
    cl_int status;
    cl_int code = clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return code == CL_SUCCESS ? status : code;
}

static cl_int wait_for(int i)
{
    return clWaitForEvents(1, &events[i]);
}

static cl_int mark_at(int i)
{
    return marks[i];
}

static void print_each(const char *name, int count, cl_int (*ask)(int))
{
    cl_int answers[MOST_LAUNCHES];
    for (int i = 0; i < count; i++)
        answers[i] = ask(i);
    printf("%s=", name);
    for (int i = 0; i < count; i++)
        printf("%d%s", answers[i], i + 1 < count ? " " : "");
    printf("\n");
}

static void on_abort(int number)
{
    (void)number;
    printf("aborting_thread=%s\n", gettid() == getpid() ? "main" : "other"); /* NOLINT(*-signal-handler) */
    print_each("marks", mark_count, mark_at);                                /* NOLINT(*-signal-handler) */
}

static int on_hsa_event(const struct hsa_event *event, void *result)
{
    if (event->type == HSA_MEMORY_FAULT_EVENT)
        printf("fault=%lld %u\n", (long long)(event->memory_fault.address - (uintptr_t)data),
               event->memory_fault.reasons);
    else
        printf("exception=%u\n", event->hardware_exception.reset_cause);
    print_each("statuses", launch_count, status_of);
    return *(int *)result;
}

static void register_handler(int result)
{
    static int kept;
    kept = result;
    const char *name = "hsa_amd_register_system_event_handler";
    void *library = dlopen(HSA_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    printf("hsa=%s\n", !library ? "absent" : dlsym(RTLD_DEFAULT, name) ? "global" : "local");
    if (library)
        CHECK(
            ((__typeof__(hsa_amd_register_system_event_handler) *)dlsym(library, name))(on_hsa_event, &kept));
}

static void read_marks_in_child(void)
{
    int status;
    if (fork() == 0) {
        signal(SIGSEGV, SIG_DFL);
        _exit(marks[0]);
    }
    wait(&status);
    printf("child=%s\n", WIFSIGNALED(status) ? "crashed" : "read");
}

static void mark(void)
{
    CHECK(clEnqueueReadBuffer(queue, numbers, CL_FALSE, sizeof *marks * mark_count, sizeof *marks,
                              (void *)&marks[mark_count], 0, NULL, NULL));
    mark_count++;
}

static void await_mark(void)
{
    while (!marks[mark_count - 1])
        helper_sleep(0.001);
}

static void start(void)
{
    probe_open();
    setvbuf(stdout, NULL, _IONBF, 0);
    signal(SIGABRT, on_abort);
    queue = probe.queue;
    program = probe_program(source, NULL);
    data = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, PAGE_OF_NUMBERS * sizeof *data, 0);
    cl_int values[MOST_LAUNCHES];
    for (int i = 0; i < MOST_LAUNCHES; i++)
        values[i] = i + 1;
    numbers = clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem pinned = clCreateBuffer(probe.context, CL_MEM_ALLOC_HOST_PTR, sizeof values, NULL, NULL);
    marks = clEnqueueMapBuffer(queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, sizeof values, 0, NULL, NULL, NULL);
    gate = helper_user_event();
}

#define ON(name, action)           \
    if (strcmp(word, name) == 0) { \
        action;                    \
        return true;               \
    }

static bool obey(const char *word)
{
    float first;
    ON("queue", queue = helper_queue(0))
    ON("unordered", queue = helper_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
    ON("first-queue", queue = probe.queue)
    ON("good", launch("poke", 0))
    ON("bad", launch("poke", FAR_COUNT))
    ON("near", launch("poke", PAGE_OF_NUMBERS + 1))
    ON("deadly", launch("deadly", 0))
    ON("large-local", launch("large_local", 0))
    ON("mark", mark())
    /* What the next launch waits for: a user event, or the launch before it. */
    ON("gated", next_wait = gate)
    ON("dependent", next_wait = events[launch_count - 1])
    ON("open", CHECK(clSetUserEventStatus(gate, CL_COMPLETE)))
    ON("cancel", CHECK(clSetUserEventStatus(gate, -1)))
    ON("flush", CHECK(clFlush(queue)))
    ON("finish", helper_print("finish", clFinish(queue)))
    ON("read", helper_print("read", helper_read(queue, numbers, &first)))
    ON("wait-all", helper_print("wait_all", clWaitForEvents(launch_count, events)))
    ON("wait-last", helper_print("wait_last", wait_for(launch_count - 1)))
    ON("waits", print_each("waits", launch_count, wait_for))
    ON("statuses", print_each("statuses", launch_count, status_of))
    ON("marks", print_each("marks", mark_count, mark_at))
    ON("await-mark", await_mark())
    ON("sleep", helper_sleep(0.1))
    ON("pause", pause())
    ON("alarm", alarm(1))
    ON("handler", register_handler(HSA_ERROR))
    ON("rescuing-handler", register_handler(HSA_SUCCESS))
    ON("fork", read_marks_in_child())
    return false;
}

int main(int argc, char **argv)
{
    start();
    for (int i = 1; i < argc; i++) {
        if (!obey(argv[i])) {
            fprintf(stderr, "unknown word %s\n", argv[i]);
            return 2;
        }
    }
    /* Unfinished commands are left as they are. */
    _exit(0);
}
