/* builds STEP...: makes programs in the ways that the steps say, and launches their kernel "put" on a buffer
 * of 64 ints. A step is a word from the table below and one argument. A step about a program means the
 * newest. */
#include "host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BYTES = 64 * sizeof(int), MOST = 8 };

static struct host host;
static cl_device_id devices[MOST];
static cl_uint device_count = 1, part_count;
static cl_program program, parts[MOST], header;
static const char *options;

/* Puts every device of the platform into the context. */
static void use_all_devices(const char *unused)
{
    (void)unused;
    cl_platform_id platform;
    cl_int code;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &device_count));
    host.context = clCreateContext(NULL, device_count, devices, NULL, NULL, &code);
    CHECK(code);
}

static void set_options(const char *given)
{
    options = given;
}

static void create(const char *text)
{
    program = host_source(&host, text);
}

/* For "all" devices, or for the one with this number. */
static void build(const char *which)
{
    cl_device_id *one = strcmp(which, "all") == 0 ? NULL : &devices[strtol(which, NULL, 10)];
    host_check_build(&host, program, clBuildProgram(program, one != NULL, one, options, NULL, NULL));
}

/* Later compiles can include it as "given.h". */
static void give_header(const char *text)
{
    header = host_source(&host, text);
}

static void compile(const char *text)
{
    create(text);
    host_check_build(&host, program,
                     clCompileProgram(program, 0, NULL, options, header != NULL, header ? &header : NULL,
                                      header ? &(const char *){"given.h"} : NULL, NULL, NULL));
}

static void add_to_link(const char *unused)
{
    (void)unused;
    parts[part_count++] = program;
}

static void link_parts(const char *link_options)
{
    cl_int code;
    program = clLinkProgram(host.context, 0, NULL, link_options, part_count, parts, NULL, NULL, &code);
    CHECK(code);
    while (part_count)
        CHECK(clReleaseProgram(parts[--part_count]));
}

static void save(const char *path)
{
    size_t sizes[MOST] = {0};
    unsigned char *binaries[MOST];
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, device_count * sizeof *sizes, sizes, NULL));
    for (cl_uint i = 0; i < device_count; i++)
        binaries[i] = malloc(sizes[i]);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, device_count * sizeof *binaries, binaries, NULL));
    FILE *file = fopen(path, "wb");
    CHECK(!file || fwrite(sizes, sizeof sizes, 1, file) != 1);
    for (cl_uint i = 0; i < device_count; i++) {
        fwrite(binaries[i], 1, sizes[i], file);
        free(binaries[i]);
    }
    CHECK(fclose(file));
}

static void load(const char *path)
{
    char *saved = host_read_file(path);
    const size_t *sizes = (const size_t *)saved;
    const unsigned char *binaries[MOST] = {(const unsigned char *)(sizes + MOST)};
    for (cl_uint i = 1; i < device_count; i++)
        binaries[i] = binaries[i - 1] + sizes[i - 1];
    cl_int code;
    program = clCreateProgramWithBinary(host.context, device_count, devices, sizes, binaries, NULL, &code);
    CHECK(code);
    free(saved);
}

static void launch(const char *device_number)
{
    cl_int code;
    host.queue = clCreateCommandQueue(host.context, devices[strtol(device_number, NULL, 10)], 0, &code);
    CHECK(code);
    cl_kernel put = host_kernel(program, "put");
    cl_mem cells = host_buffer(&host, BYTES, 1);
    CHECK(clSetKernelArg(put, 0, sizeof(cl_mem), &cells));
    CHECK(clEnqueueTask(host.queue, put, 0, NULL, NULL));
    printf("%016" PRIx64 "\n", host_hash(&host, cells));
    CHECK(clReleaseKernel(put));
}

static void change_folder(const char *path)
{
    CHECK(chdir(path));
}

static void run_shell(const char *command)
{
    CHECK(system(command)); /* NOLINT(cert-env33-c) */
}

int main(int count, char **arguments)
{
    static const struct {
        const char *word;
        void (*run)(const char *argument);
    } steps[] = {{"devices", use_all_devices},
                 {"options", set_options},
                 {"source", create},
                 {"build", build},
                 {"header", give_header},
                 {"compile", compile},
                 {"part", add_to_link},
                 {"link", link_parts},
                 {"save", save},
                 {"load", load},
                 {"launch", launch},
                 {"cd", change_folder},
                 {"sh", run_shell}};
    host = host_open();
    devices[0] = host.device;
    for (int at = 1; at < count; at += 2) {
        size_t i = 0;
        while (i < sizeof steps / sizeof *steps && strcmp(steps[i].word, arguments[at]) != 0)
            i++;
        CHECK(i == sizeof steps / sizeof *steps || at + 1 == count);
        steps[i].run(arguments[at + 1]);
    }
    return EXIT_SUCCESS;
}
