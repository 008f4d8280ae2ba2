/* launches NAME: what the host does around a checked kernel. Each case prints what the tests compare. */
#include "host.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 64, BYTES = ITEMS * sizeof(int), THREADS = 4 };

static const char source[] = "typedef struct node { global struct node *next; int value; } node;\n"
                             "kernel void shift(global int *cells, int by) {\n"
                             "    cells[(int)get_global_id(0) + by] += 1;\n"
                             "}\n"
                             "kernel void walk(global node *at, int steps) {\n"
                             "    while (steps--) at = at->next;\n"
                             "    if (get_global_id(0) == 0) at->value = 7;\n"
                             "}\n"
                             "kernel void stage(global int *cells, local int *room) {\n"
                             "    room[get_local_id(0)] = 5;\n"
                             "    cells[get_global_id(0)] = room[get_local_id(0)];\n"
                             "}\n";

static struct host host;
static cl_program program;
static cl_kernel shift;
static cl_mem cells;

static void launch(cl_command_queue queue, cl_kernel kernel, const cl_event *after, cl_event *event)
{
    const size_t items = ITEMS;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, after != NULL, after, event));
}

static void set_shift(cl_mem buffer, int by)
{
    CHECK(clSetKernelArg(shift, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(shift, 1, sizeof by, &by));
}

static void shift_by(cl_mem buffer, int by)
{
    set_shift(buffer, by);
    launch(host.queue, shift, NULL, NULL);
}

static void print_cells(void)
{
    printf("%016" PRIx64 "\n", host_hash(&host, cells));
}

static void correct(void)
{
    shift_by(cells, 0);
    print_cells();
}

static void overrun(void)
{
    shift_by(cells, 3);
    print_cells();
}

static void sub_buffer(void)
{
    cl_int code;
    cl_mem whole = host_buffer(&host, 16384, 0);
    cl_mem part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, BYTES}, &code);
    CHECK(code);
    uint64_t before = host_hash(&host, whole);
    shift_by(part, ITEMS);
    puts(host_hash(&host, whole) == before ? "untouched" : "changed");
}

static void null_buffer(void)
{
    shift_by(NULL, 0);
    CHECK(clFinish(host.queue));
}

static void svm_argument(void)
{
    int *memory = clSVMAlloc(host.context, CL_MEM_READ_WRITE, 2 * BYTES, 0); /* @svm */
    CHECK(clSetKernelArgSVMPointer(shift, 0, memory + ITEMS));
    for (int by = -ITEMS; by < 2; by += ITEMS + 1) {
        CHECK(clSetKernelArg(shift, 1, sizeof by, &by));
        launch(host.queue, shift, NULL, NULL);
    }
    CHECK(clFinish(host.queue));
}

/* A list of three allocations, whose last link points just past the third. */
static void svm_list(void)
{
    struct node {
        struct node *next;
        int value;
    } * nodes[3];
    for (int i = 0; i < 3; i++)
        nodes[i] = clSVMAlloc(host.context, CL_MEM_READ_WRITE, sizeof(struct node), 0);
    for (int i = 0; i < 3; i++) {
        struct node node = {i < 2 ? nodes[i + 1] : nodes[i] + 1, 0};
        CHECK(clEnqueueSVMMemcpy(host.queue, CL_TRUE, nodes[i], &node, sizeof node, 0, NULL, NULL));
    }
    cl_kernel walk = host_kernel(program, "walk");
    CHECK(clSetKernelArgSVMPointer(walk, 0, nodes[0]));
    CHECK(clSetKernelExecInfo(walk, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof nodes, nodes));
    for (int steps = 2; steps <= 3; steps++) {
        CHECK(clSetKernelArg(walk, 1, sizeof steps, &steps));
        launch(host.queue, walk, NULL, NULL);
    }
    struct node last;
    CHECK(clEnqueueSVMMemcpy(host.queue, CL_TRUE, &last, nodes[2], sizeof last, 0, NULL, NULL));
    printf("%d\n", last.value);
}

static void exec_info(void)
{
    program = host_build(&host, "kernel void shift(global int *cells, int by) { cells[by] = 1; }", NULL);
    shift = host_kernel(program, "shift");
    void *memory[2];
    for (int i = 0; i < 2; i++)
        memory[i] = clSVMAlloc(host.context, CL_MEM_READ_WRITE, BYTES, 0);
    CHECK(clSetKernelExecInfo(shift, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof memory, memory));
    shift_by(cells, 0);
    cl_kernel clone = clCloneKernel(shift, NULL);
    CHECK(clSetKernelExecInfo(shift, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof *memory, memory));
    shift_by(cells, 0);
    launch(host.queue, clone, NULL, NULL);
    shift = host_kernel(program, "shift");
    shift_by(cells, 0);
    CHECK(clFinish(host.queue));
}

static void binary(void)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    cl_int code;
    cl_program loaded = clCreateProgramWithBinary(host.context, 1, &host.device, &size,
                                                  (const unsigned char **)&bytes, NULL, &code);
    CHECK(code);
    free(bytes);
    CHECK(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
    correct();
    shift = host_kernel(loaded, "shift");
    correct();
}

/* If any of these calls waited for the first launch, the user event would never be set. */
static void gated(void)
{
    cl_int code;
    cl_command_queue other = clCreateCommandQueue(host.context, host.device, 0, &code);
    cl_event gate = clCreateUserEvent(host.context, &code), done;
    set_shift(cells, 1);
    launch(host.queue, shift, &gate, NULL);
    launch(host.queue, shift, NULL, &done);
    set_shift(host_buffer(&host, BYTES, 0), 0);
    launch(other, shift, NULL, NULL);
    CHECK(clFinish(other));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &done));
    cl_command_type type;
    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    puts(type == CL_COMMAND_NDRANGE_KERNEL ? "a launch" : "another command");
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static void never_waits(void)
{
    cl_event done;
    set_shift(cells, 1);
    launch(host.queue, shift, NULL, &done);
    CHECK(clFlush(host.queue));
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE; usleep(1000))
        CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

static void one_of_many(void)
{
    for (int i = 1; i <= 3000; i++)
        shift_by(cells, i == 2347);
    CHECK(clReleaseKernel(shift));
    CHECK(clReleaseProgram(program));
    CHECK(clFinish(host.queue));
}

static void *launch_many(void *queue)
{
    for (int i = 0; i < 50; i++) {
        launch(queue, shift, NULL, NULL);
        if (i % 10 == 9)
            CHECK(clFinish(queue));
    }
    return NULL;
}

static void threads(void)
{
    pthread_t ids[THREADS];
    set_shift(cells, 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&ids[i], NULL, launch_many, host.queue);
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
    print_cells();
}

/* The second build must not meet the first one's twin. */
static void rebuilt(void)
{
    cl_program again = host_source(&host, "kernel void put(global int *cells) { cells[INDEX] = 1; }");
    static const char *const builds[] = {"-DINDEX=63", "-DINDEX=64"};
    for (int i = 0; i < 2; i++) {
        CHECK(clBuildProgram(again, 0, NULL, builds[i], NULL, NULL));
        cl_kernel put = host_kernel(again, "put");
        CHECK(clSetKernelArg(put, 0, sizeof(cl_mem), &cells));
        CHECK(clEnqueueTask(host.queue, put, 0, NULL, NULL));
        CHECK(clFinish(host.queue));
        CHECK(clReleaseKernel(put));
    }
}

static void clone_out_of_order(void)
{
    cl_int code;
    cl_command_queue queue =
        clCreateCommandQueue(host.context, host.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code);
    CHECK(code);
    set_shift(cells, 0);
    cl_kernel clone = clCloneKernel(shift, &code);
    CHECK(code);
    const size_t offset = 1, items = ITEMS;
    CHECK(clEnqueueNDRangeKernel(queue, clone, 1, &offset, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
}

static void full_local_memory(void)
{
    cl_ulong limit;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL));
    cl_kernel stage = host_kernel(program, "stage");
    CHECK(clSetKernelArg(stage, 0, sizeof(cl_mem), &cells));
    CHECK(clSetKernelArg(stage, 1, limit, NULL));
    launch(host.queue, stage, NULL, NULL);
    print_cells();
}

/* On a GPU, this kernel has just enough registers for the largest group, and its twin may not. */
static void largest_group(void)
{
    size_t items;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof items, &items, NULL));
    cl_program heavy =
        host_build(&host,
                   "#define EACH(f) FOUR(f, 0) FOUR(f, 1) FOUR(f, 2) FOUR(f, 3) FOUR(f, 4) FOUR(f, 5)\n"
                   "#define FOUR(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)\n"
                   "#define LOAD(n) uint v##n = cells[i + n];\n"
                   "#define MIX(n) v##n = v##n * sum + cells[(sum & 63) + n]; sum ^= v##n;\n"
                   "kernel void heavy(global uint *out, global const uint *cells, int rounds) {\n"
                   "    uint i = get_global_id(0) & 63, sum = i;\n"
                   "    EACH(LOAD) while (rounds--) { EACH(MIX) }\n"
                   "    if (get_global_id(0) == i) out[i] = sum;\n"
                   "}\n",
                   NULL);
    cl_kernel kernel = host_kernel(heavy, "heavy");
    cl_mem input = host_buffer(&host, 4 * BYTES, 3);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &cells));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &input));
    CHECK(clSetKernelArg(kernel, 2, sizeof(int), &(int){3}));
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    print_cells();
}

static void wrong_launch(void)
{
    const size_t items = ITEMS, group = ITEMS - 1;
    printf("%d\n", clEnqueueNDRangeKernel(host.queue, shift, 1, NULL, &items, NULL, 0, NULL, NULL));
    set_shift(cells, 0);
    printf("%d\n", clEnqueueNDRangeKernel(host.queue, shift, 1, NULL, &items, &group, 0, NULL, NULL));
}

static volatile sig_atomic_t children_ended;

static void count_child(int number)
{
    (void)number;
    children_ended++;
}

static void children(void)
{
    signal(SIGCHLD, count_child);
    set_shift(cells, 0);
    cl_event gate = clCreateUserEvent(host.context, NULL);
    /* The gate keeps PoCL from starting its linker, which is a child too. */
    launch(host.queue, shift, &gate, NULL);
    printf("%d signals, %s\n", children_ended,
           waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD ? "no child" : "a child");
}

static void CL_CALLBACK note_destruction(cl_context context, void *destroyed)
{
    (void)context;
    __atomic_store_n((int *)destroyed, 1, __ATOMIC_SEQ_CST);
}

static void teardown(void)
{
    static int destroyed;
    CHECK(clSetContextDestructorCallback(host.context, note_destruction, &destroyed));
    correct();
    CHECK(clFinish(host.queue));
    CHECK(clReleaseKernel(shift));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseMemObject(cells));
    host_close(&host);
    for (int tries = 0; tries < 5000 && !__atomic_load_n(&destroyed, __ATOMIC_SEQ_CST); tries++)
        usleep(1000);
    puts(__atomic_load_n(&destroyed, __ATOMIC_SEQ_CST) ? "destroyed" : "alive");
}

int main(int count, char **arguments)
{
#define CASE(name)  \
    {               \
#name, name \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(correct),       CASE(overrun),      CASE(sub_buffer),
                 CASE(null_buffer),   CASE(svm_argument), CASE(svm_list),
                 CASE(binary),        CASE(gated),        CASE(never_waits),
                 CASE(one_of_many),   CASE(threads),      CASE(full_local_memory),
                 CASE(largest_group), CASE(wrong_launch), CASE(children),
                 CASE(teardown),      CASE(rebuilt),      CASE(clone_out_of_order),
                 CASE(exec_info)};
    for (size_t i = 0; count == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(arguments[1], cases[i].name) == 0) {
            host = host_open();
            program = host_build(&host, source, NULL);
            shift = host_kernel(program, "shift");
            cells = host_buffer(&host, BYTES, 1);
            cases[i].run();
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: launches NAME\n", stderr);
    return EXIT_FAILURE;
}
