/* Chooses the device, and keeps the routine calls out of the probes. */
#include "probe.h"

#include <string.h>

#define MOST_PLATFORMS 16
#define MOST_OBJECTS 512

struct probe probe;

static const char stock_source[] = "kernel void scale(global float *data, float factor)\n"
                                   "{\n"
                                   "    data[get_global_id(0)] *= factor;\n"
                                   "}\n"
                                   "kernel void copy(global const float *in, global float *out)\n"
                                   "{\n"
                                   "    out[get_global_id(0)] = in[get_global_id(0)];\n"
                                   "}\n"
                                   "kernel void idle(void)\n"
                                   "{\n"
                                   "}\n";

static struct owned {
    cl_program program;
    cl_kernel kernel;
    cl_mem memory;
} owned[MOST_OBJECTS];
static int owned_count;

static void own(struct owned object)
{
    if (owned_count == MOST_OBJECTS)
        abort();
    owned[owned_count++] = object;
}

static bool has_word(const char *list, const char *word)
{
    while (*list) {
        size_t length = strcspn(list, " ");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}

void probe_parse(int argc, char **argv, const char *variants)
{
    /* What was printed must survive a crash, and must not be printed again by a child. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    static char first[64];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(variants, " "), variants);
    probe.variant = first;
    for (int i = 1; i < argc; i++) {
        char *end;
        double number = strtod(argv[i], &end);
        if (strcmp(argv[i], "fixed") == 0) {
            probe.fixed = true;
        } else if (has_word(variants, argv[i])) {
            probe.variant = argv[i];
        } else if (number > 0 && !*end) {
            probe.number = number;
        } else {
            fprintf(stderr, "usage: %s [fixed] [VARIANT] [NUMBER]\nvariants: %s\n", argv[0],
                    *variants ? variants : "none");
            exit(2);
        }
    }
}

static cl_device_id find_device(const char *wanted, cl_device_type type)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    CHECK(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char name[256];
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        /* Asking for all and then for the type cannot fail, as asking for a GPU can. */
        cl_device_id device;
        cl_device_type found = 0;
        if (strstr(name, wanted) && clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == 0)
            CHECK(clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof found, &found, NULL));
        if (found & type)
            return device;
    }
    return NULL;
}

void probe_open(void)
{
    const char *wanted = getenv("PROBE_PLATFORM");
    probe.device = find_device(wanted ? wanted : "", CL_DEVICE_TYPE_GPU);
    if (!probe.device && !wanted)
        probe.device = find_device("Portable", CL_DEVICE_TYPE_ALL);
    if (!probe.device)
        probe.device = find_device(wanted ? wanted : "", CL_DEVICE_TYPE_ALL);
    if (!probe.device) {
        fprintf(stderr, "no OpenCL device on a platform with \"%s\" in its name\n", wanted ? wanted : "");
        exit(2);
    }
    char name[256];
    CHECK(clGetDeviceInfo(probe.device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("device=%s\n", name);

    cl_int code;
    probe.context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code);
    probe_check(code, "clCreateContext");
    probe.queue = clCreateCommandQueue(probe.context, probe.device, 0, &code);
    probe_check(code, "clCreateCommandQueue");
}

void probe_start(int argc, char **argv, const char *variants)
{
    probe_parse(argc, argv, variants);
    probe_open();
}

int probe_end(void)
{
    CHECK(clFinish(probe.queue));
    while (owned_count > 0) {
        const struct owned *object = &owned[--owned_count];
        if (object->kernel)
            CHECK(clReleaseKernel(object->kernel));
        if (object->program)
            CHECK(clReleaseProgram(object->program));
        if (object->memory)
            CHECK(clReleaseMemObject(object->memory));
    }
    CHECK(clReleaseCommandQueue(probe.queue));
    CHECK(clReleaseContext(probe.context));
    return 0;
}

bool probe_is(const char *variant)
{
    return strcmp(probe.variant, variant) == 0;
}

void probe_check(cl_int code, const char *call)
{
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "%.*s returned %d\n", (int)strcspn(call, "("), call, code);
    exit(1);
}

void probe_print(const char *name, cl_ulong value)
{
    printf("%s=%llu\n", name, (unsigned long long)value);
}

pthread_t probe_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, argument) != 0)
        abort();
    return thread;
}

cl_ulong probe_limit(cl_device_info name)
{
    union {
        cl_uint narrow;
        cl_ulong wide;
    } value;
    size_t size;
    CHECK(clGetDeviceInfo(probe.device, name, sizeof value, &value, &size));
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

cl_program probe_program(const char *source, const char *options)
{
    cl_int code;
    cl_program program = clCreateProgramWithSource(probe.context, 1, &source, NULL, &code);
    probe_check(code, "clCreateProgramWithSource");
    own((struct owned){.program = program});
    CHECK(clBuildProgram(program, 1, &probe.device, options, NULL, NULL));
    return program;
}

cl_kernel probe_kernel(cl_program program, const char *name)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    probe_check(code, "clCreateKernel");
    own((struct owned){.kernel = kernel});
    return kernel;
}

cl_kernel probe_stock_kernel(const char *name)
{
    return probe_kernel(probe_program(stock_source, NULL), name);
}

cl_mem probe_buffer(size_t bytes)
{
    cl_int code;
    void *zeroes = calloc(1, bytes);
    cl_mem buffer = clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, bytes, zeroes, &code);
    free(zeroes);
    probe_check(code, "clCreateBuffer");
    own((struct owned){.memory = buffer});
    return buffer;
}

cl_mem probe_image(cl_mem_flags access, size_t width, size_t height)
{
    cl_int code;
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, .image_height = height};
    void *zeroes = calloc(width * height, 4);
    cl_mem image =
        clCreateImage(probe.context, access | CL_MEM_COPY_HOST_PTR, &format, &shape, zeroes, &code);
    free(zeroes);
    probe_check(code, "clCreateImage");
    own((struct owned){.memory = image});
    return image;
}
