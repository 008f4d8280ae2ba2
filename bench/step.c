#include "step.h"

enum { STACK_BITS = 24 };

cl_program step_program(cl_context context)
{
    const char *source = "kernel void empty(global float *data, int count)\n"
                         "{\n"
                         "}\n"
                         "kernel void spin(global float *data, int count)\n"
                         "{\n"
                         "    float x = data[get_global_id(0)];\n"
                         "    for (int i = 0; i < count; i++)\n"
                         "        x = x * 0.999f + 1.0f;\n"
                         "    data[get_global_id(0)] = x;\n"
                         "}\n";
    cl_int code;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    probe_check(code, "clCreateProgramWithSource");
    MUST(clBuildProgram(program, 1, &probe.device, NULL, NULL, NULL));
    return program;
}

cl_mem step_buffer(cl_context context)
{
    static cl_float zeroes[STEP_WORK_ITEMS];
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeroes, zeroes, &code);
    probe_check(code, "clCreateBuffer");
    return buffer;
}

struct lane step_open_lane(cl_context context, cl_program program, const char *kernel)
{
    cl_int code;
    struct lane lane = {.buffer = step_buffer(context)};
    lane.queue = clCreateCommandQueue(context, probe.device, 0, &code);
    probe_check(code, "clCreateCommandQueue");
    lane.kernel = clCreateKernel(program, kernel, &code);
    probe_check(code, "clCreateKernel");
    return lane;
}

void step_close_lane(const struct lane *lane)
{
    MUST(clReleaseKernel(lane->kernel));
    MUST(clReleaseMemObject(lane->buffer));
    MUST(clReleaseCommandQueue(lane->queue));
}

static void descend(void (*body)(long), long number, int bit);

/* The two turns must differ, or the compiler would merge them. */
static volatile int side;

__attribute__((noinline)) static void turn_left(void (*body)(long), long number, int bit)
{
    descend(body, number, bit);
    side = -1;
}

__attribute__((noinline)) static void turn_right(void (*body)(long), long number, int bit)
{
    descend(body, number, bit);
    side = 1;
}

__attribute__((always_inline)) static inline void descend(void (*body)(long), long number, int bit)
{
    if (bit < STACK_BITS)
        (number >> bit & 1 ? turn_left : turn_right)(body, number, bit + 1);
    else
        body(number);
}

void step_from_new_stack(void (*body)(long), long number)
{
    descend(body, number, 0);
}

double step_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

double step_number(const char *word)
{
    char *end;
    double number = strtod(word, &end);
    if (*end || !(number > 0)) {
        fprintf(stderr, "\"%s\" is not a number above 0\n", word);
        exit(2);
    }
    return number;
}

/* Not getrusage, whose figure includes the process that this one replaced. Some sandboxes lack VmHWM. */
unsigned long step_peak_kib(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        abort();
    unsigned long peak = 0, kib;
    for (char line[256]; fgets(line, sizeof line, status);)
        if ((sscanf(line, "VmHWM: %lu", &kib) == 1 || sscanf(line, "VmRSS: %lu", &kib) == 1) && kib > peak)
            peak = kib;
    fclose(status);
    return peak;
}
