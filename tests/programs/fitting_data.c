/* Correct launches whose sizes, values or contents look like those of a mistake. */
#include "helper.h"

enum { COUNT = 64 };

static const char source[] =
    "#define I get_global_id(0)\n"
    "typedef struct { char c; float3 v; } padded;\n"
    "typedef struct __attribute__((packed)) { char c; long l; } tight;\n"
    "#pragma pack(push, 2)\n"
    "typedef struct { char c; int i; } paired;\n"
    "#pragma pack(pop)\n"
    "typedef union { char c[3]; struct { short s; } in __attribute__((aligned(8))); } either;\n"
    "#if __OPENCL_VERSION__ >= 120\n"
    "typedef struct { long l; } newer;\n"
    "#else\n"
    "typedef struct { int l; } newer;\n"
    "#endif\n"
    "kernel void values(global float *out, padded a, tight b, paired c, either d, newer e, float tiny, uint "
    "mask)\n"
    "{ out[0] = a.c + b.c + c.c + d.c[0] + e.l + tiny + (mask & 1); }\n"
    "kernel void bits(global float *out, float hidden, int limit)\n"
    "{ out[0] = as_int(hidden) + (as_int(out[0]) < limit); }\n"
    "kernel void fewer(global const float3 *in, global const double *half_as_many, global const padded "
    "*one,\n"
    "                  global float *out, int n)\n"
    "{ if (I < n) out[I] = in[I].x + half_as_many[I / 2] + one->c; }\n"
    "kernel void move(global const float *in, global float *out) { out[I] = in[I]; }\n"
    "kernel void halve(global const float *in, global float *out) { out[I] = in[I] / 2; }\n"
    "kernel void unpack(global const float *in, global float *out) { out[I] = as_int(in[I]) * 2.0f; }\n"
    "kernel void reuse(global float *scratch, global float *out) { scratch[I] = I; out[I] = scratch[I] * 2; "
    "}\n"
    "kernel void imaginary(global const float *in, global float *out) { out[I] = in[2 * I + 1] * 2; }\n";

#define SET(kernel, index, type, ...) CHECK(clSetKernelArg(kernel, index, sizeof(type), &(type){__VA_ARGS__}))

static cl_program program;
static cl_mem out;

static void launch(cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void pass_values(void)
{
    static const char zeroes[32];
    const size_t sizes[] = {32, 9, 6, 8, 8};
    cl_kernel kernel = probe_kernel(program, "values");
    SET(kernel, 0, cl_mem, out);
    for (cl_uint i = 0; i < sizeof sizes / sizeof *sizes; i++)
        CHECK(clSetKernelArg(kernel, 1 + i, sizes[i], zeroes));
    SET(kernel, 6, cl_float, 1e-40F);
    SET(kernel, 7, cl_uint, 0x3f800000);
    launch(kernel, 1);
    float shrinking = 1;
    for (int i = 0; i < 50; i++, shrinking /= 8) {
        SET(kernel, 6, cl_float, shrinking);
        launch(kernel, 1);
    }

    kernel = probe_kernel(program, "bits");
    SET(kernel, 0, cl_mem, out);
    SET(kernel, 1, cl_int, 7);
    SET(kernel, 2, cl_float, 10);
    launch(kernel, 1);
}

static void use_fewer_elements(void)
{
    cl_kernel kernel = probe_kernel(program, "fewer");
    SET(kernel, 0, cl_mem, probe_buffer(COUNT * 12));
    SET(kernel, 1, cl_mem, probe_buffer(COUNT * 4));
    SET(kernel, 2, cl_mem, probe_buffer(COUNT * 16));
    SET(kernel, 3, cl_mem, out);
    SET(kernel, 4, cl_int, COUNT / 4 * 3);
    launch(kernel, COUNT);
}

static void pass_data(const char *name, const void *data, size_t size)
{
    cl_kernel kernel = probe_kernel(program, name);
    cl_mem in = probe_buffer(size);
    CHECK(clEnqueueWriteBuffer(probe.queue, in, CL_TRUE, 0, size, data, 0, NULL, NULL));
    SET(kernel, 0, cl_mem, in);
    SET(kernel, 1, cl_mem, out);
    launch(kernel, COUNT);
}

static void fill_after_lending(void)
{
    static union {
        cl_int integer;
        cl_float real;
    } lent[COUNT];
    for (int i = 0; i < COUNT; i++)
        lent[i].integer = i;
    cl_int code;
    cl_mem in =
        clCreateBuffer(probe.context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, sizeof lent, lent, &code);
    probe_check(code, "clCreateBuffer");
    for (int i = 0; i < COUNT; i++)
        lent[i].real = (cl_float)i;
    cl_kernel kernel = probe_kernel(program, "halve");
    SET(kernel, 0, cl_mem, in);
    SET(kernel, 1, cl_mem, out);
    launch(kernel, COUNT);
    CHECK(clReleaseMemObject(in));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    program = probe_program(source, NULL);
    out = probe_buffer(COUNT * sizeof(float));
    pass_values();
    use_fewer_elements();
    fill_after_lending();
    cl_int integers[COUNT];
    cl_float pairs[COUNT][2] = {{0}};
    for (int i = 0; i < COUNT; i++) {
        integers[i] = i;
        pairs[i][1] = (float)i + 1;
    }
    pass_data("move", integers, sizeof integers);
    pass_data("unpack", integers, sizeof integers);
    pass_data("reuse", integers, sizeof integers);
    pass_data("imaginary", pairs, sizeof pairs);
    return probe_end();
}
