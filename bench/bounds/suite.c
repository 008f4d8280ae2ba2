/* suite SOURCE SIDE SECONDS: times each kernel of kernels.cl on SIDE x SIDE elements, for about SECONDS each.
 * It prints "build SECONDS", and for each kernel "NAME SECONDS HASH": the median time of a launch with its
 * clFinish, and a hash of the first launch's result. With SECONDS of 0, that first launch is the one timed.
 */
#include "host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GROUP = 256, TILE = 16, ROW_LENGTH = 16, BAND = 4096, BYTES_PER_ITEM = 64, MOST_SAMPLES = 1000 };

struct job {
    const char *name;
    cl_kernel kernel;
    cl_uint argument_count, dimensions;
    size_t global[2], local[2];
    cl_mem out;
};

static struct host host;
static cl_program program;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static uint32_t scrambled(size_t i)
{
    uint64_t bits = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32;
}

static uint32_t zero(size_t i)
{
    (void)i;
    return 0;
}

/* The bits of a float from 1 to 2. */
static uint32_t fraction(size_t i)
{
    return 0x3f800000 | scrambled(i) >> 9;
}

static uint32_t row_start(size_t row)
{
    return row * ROW_LENGTH + scrambled(row) % ROW_LENGTH;
}

static uint32_t column_near_diagonal(size_t i)
{
    return i / ROW_LENGTH + scrambled(i) % BAND;
}

static void add_argument(struct job *job, size_t size, const void *value)
{
    CHECK(clSetKernelArg(job->kernel, job->argument_count++, size, value));
}

static cl_mem add_buffer(struct job *job, size_t count, uint32_t (*word_at)(size_t))
{
    uint32_t *words = malloc(count * sizeof *words);
    if (!words)
        abort();
    for (size_t i = 0; i < count; i++)
        words[i] = word_at(i);
    cl_int code;
    cl_mem buffer = clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, count * sizeof *words, words, &code);
    CHECK(code);
    free(words);
    add_argument(job, sizeof buffer, &buffer);
    return buffer;
}

static struct job begin(const char *name, size_t width, size_t height, size_t out_count)
{
    struct job job = {name, host_kernel(program, name), .dimensions = height > 1 ? 2 : 1,
                      .global = {width, height}, .local = {height > 1 ? TILE : GROUP, TILE}};
    job.out = add_buffer(&job, out_count, zero);
    return job;
}

static double time_launch(const struct job *job)
{
    double start = now();
    CHECK(clEnqueueNDRangeKernel(host.queue, job->kernel, job->dimensions, NULL, job->global, job->local, 0,
                                 NULL, NULL));
    CHECK(clFinish(host.queue));
    return now() - start;
}

static int by_value(const void *one, const void *other)
{
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static void measure(struct job *job, cl_int n, double seconds)
{
    add_argument(job, sizeof n, &n);
    double samples[MOST_SAMPLES] = {time_launch(job)};
    uint64_t hash = host_hash(&host, job->out);
    size_t count = 0;
    for (double end = now() + seconds; seconds > 0 && count < MOST_SAMPLES && (count < 3 || now() < end);)
        samples[count++] = time_launch(job);
    qsort(samples, count, sizeof *samples, by_value);
    printf("%s %.9f %016" PRIx64 "\n", job->name, samples[count / 2], hash);
}

static void measure_all(size_t side, double seconds)
{
    size_t count = side * side, order = side / 4, rows = count / ROW_LENGTH;
    struct job job = begin("streaming", count, 1, count);
    add_buffer(&job, count, fraction);
    add_buffer(&job, count, fraction);
    measure(&job, count, seconds);

    job = begin("stencil", side, side, count);
    add_buffer(&job, count, fraction);
    measure(&job, side, seconds);

    job = begin("reduction", count, 1, count / GROUP);
    add_buffer(&job, count, fraction);
    add_argument(&job, GROUP * sizeof(float), NULL);
    measure(&job, count, seconds);

    job = begin("matrix_product", order, order, order * order);
    add_buffer(&job, order * order, fraction);
    add_buffer(&job, order * order, fraction);
    measure(&job, order, seconds);

    job = begin("sparse_gather", rows, 1, rows);
    add_buffer(&job, rows + 1, row_start);
    add_buffer(&job, count + ROW_LENGTH, column_near_diagonal);
    add_buffer(&job, count + ROW_LENGTH, fraction);
    add_buffer(&job, rows + BAND, fraction);
    measure(&job, rows, seconds);

    job = begin("histogram", count * sizeof(uint32_t) / BYTES_PER_ITEM, 1, GROUP);
    add_buffer(&job, count, scrambled);
    measure(&job, count * sizeof(uint32_t), seconds);
}

int main(int count, char **arguments)
{
    size_t side = count == 4 ? strtoul(arguments[2], NULL, 10) : 0;
    if (!side || side % (4 * TILE) || side > 16384) {
        fputs("usage: suite SOURCE SIDE SECONDS, with SIDE a multiple of 64 up to 16384\n", stderr);
        return EXIT_FAILURE;
    }
    host = host_open();
    char *source = host_read_file(arguments[1]);
    double start = now();
    program = host_build(&host, source, NULL);
    printf("build %.9f\n", now() - start);
    free(source);
    measure_all(side, strtod(arguments[3], NULL));
    return EXIT_SUCCESS;
}
