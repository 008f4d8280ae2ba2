/* Launches with each kind of argument. */
#include "stage.h"

static const char add_two[] = "kernel void work(global uint *out, global uint *a, global uint *b)\n"
                              "{\n"
                              "    size_t i = get_global_id(0);\n"
                              "    a[i] += 7;\n"
                              "    out[i] += a[i] * 3 + b[i];\n"
                              "}\n";

static void launch_two(const char *source, cl_mem a, cl_mem b)
{
    cl_kernel kernel = stage_kernel(source);
    stage_set_memory(kernel, 1, a);
    stage_set_memory(kernel, 2, b);
    stage_launch(probe.queue, kernel, NULL);
}

static void values(void)
{
    cl_kernel kernel = stage_kernel(
        "typedef struct { uint at[9]; } nine;\n"
        "kernel void work(global uint *out, int n, uint u, float4 f, nine s, local uint *shared,\n"
        "                 global uint *none, char c, long l, ulong m)\n"
        "{\n"
        "    size_t x = get_global_id(0), y = get_global_id(1), i = (y - 5) * 16 + x - 3;\n"
        "    shared[get_local_id(1) * 4 + get_local_id(0)] = i;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    out[i] += n + u + (uint)f.w + s.at[i % 9] + shared[7] + (none == 0) + c + (l >> 20) + (m >> "
        "40);\n"
        "}\n");
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){CL_INT_MIN}));
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_uint), &(cl_uint){4000000000}));
    CHECK(clSetKernelArg(kernel, 3, sizeof(cl_float4), &(cl_float4){{1, 2, 3, 40.5f}}));
    CHECK(clSetKernelArg(kernel, 4, 9 * sizeof(cl_uint), stage_pattern(9 * sizeof(cl_uint))));
    CHECK(clSetKernelArg(kernel, 5, 8 * sizeof(cl_uint), NULL));
    stage_set_memory(kernel, 6, NULL);
    CHECK(clSetKernelArg(kernel, 7, 1, "\xfe"));
    CHECK(clSetKernelArg(kernel, 8, sizeof(cl_long), &(cl_long){-5000000000}));
    CHECK(clSetKernelArg(kernel, 9, sizeof(cl_ulong), &(cl_ulong){CL_ULONG_MAX}));
    size_t offset[] = {3, 5}, global[] = {16, 4}, local[] = {4, 2};
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 2, offset, global, local, 0, NULL, NULL));
}

static cl_mem part_of(cl_mem parent, size_t origin)
{
    cl_int code;
    cl_buffer_region region = {origin, STAGE_BYTES};
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    probe_check(code, "clCreateSubBuffer");
    return part;
}

static void twice(void)
{
    cl_mem both = stage_input(0, STAGE_BYTES);
    launch_two(add_two, both, both);
}

static void sub_buffers(void)
{
    cl_mem whole = stage_input(0, 8192);
    launch_two(add_two, part_of(whole, 4096), part_of(whole, 4096));
}

static void orphans(void)
{
    cl_mem whole = stage_input(0, 12288), a = part_of(whole, 4096), b = part_of(whole, 8192);
    CHECK(clReleaseMemObject(whole));
    launch_two(add_two, a, b);
}

static void host_flags(void)
{
    cl_int code;
    char *host = (char *)stage_pattern(4096) + 132;
    cl_mem borrowed = clCreateBuffer(probe.context, CL_MEM_USE_HOST_PTR, STAGE_BYTES, host, &code);
    probe_check(code, "clCreateBuffer");
    launch_two(add_two, stage_input(CL_MEM_HOST_NO_ACCESS, STAGE_BYTES), borrowed);
}

static cl_mem image(cl_mem_flags flags, cl_image_desc shape, size_t bytes)
{
    cl_int code;
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_mem handle = clCreateImage(probe.context, flags | (shape.buffer ? 0 : CL_MEM_COPY_HOST_PTR), &format,
                                  &shape, shape.buffer ? NULL : stage_pattern(bytes), &code);
    probe_check(code, "clCreateImage");
    return handle;
}

static void images(void)
{
    cl_kernel kernel =
        stage_kernel("kernel void work(global uint *out, sampler_t s, image2d_t flat, image3d_t deep,\n"
                     "                 image2d_array_t stack, image1d_array_t rows, image1d_buffer_t line)\n"
                     "{\n"
                     "    int i = get_global_id(0);\n"
                     "    uint4 sum = read_imageui(flat, s, (int2)(i, i % 5))\n"
                     "        + read_imageui(deep, s, (int4)(i % 7, i % 5, i % 3, 0))\n"
                     "        + read_imageui(stack, s, (int4)(i % 7, i % 5, i % 3, 0))\n"
                     "        + read_imageui(rows, s, (int2)(i % 7, i % 3)) + read_imageui(line, i);\n"
                     "    out[i] = sum.x + 3 * sum.y + 5 * sum.z + 7 * sum.w;\n"
                     "}\n");
    cl_int code;
    cl_sampler sampler =
        clCreateSampler(probe.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &code);
    probe_check(code, "clCreateSampler");
    CHECK(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    const cl_image_desc shapes[] = {
        {CL_MEM_OBJECT_IMAGE2D, 7, 5},
        {CL_MEM_OBJECT_IMAGE3D, 7, 5, 3},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, 7, 5, .image_array_size = 3},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, 7, .image_array_size = 3},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, STAGE_ITEMS, .buffer = stage_input(0, STAGE_BYTES)},
    };
    for (cl_uint i = 0; i < sizeof shapes / sizeof *shapes; i++)
        stage_set_memory(kernel, 2 + i,
                         image(CL_MEM_READ_ONLY | (i ? 0 : CL_MEM_HOST_NO_ACCESS), shapes[i], 4096));
    stage_launch(probe.queue, kernel, NULL);
}

/* A buffer and an image that each take more than one read, and a buffer that holds only zeroes. */
static void large(void)
{
    cl_kernel kernel =
        stage_kernel("kernel void work(global uint *out, global uint *a, global uint *b, image2d_t c)\n"
                     "{\n"
                     "    int i = get_global_id(0);\n"
                     "    out[i] = a[i * 70000] + b[i] + read_imageui(c, (int2)(i, i * 33)).x;\n"
                     "}\n");
    stage_set_memory(kernel, 1, stage_input(0, 64 * 70000 * sizeof(cl_uint)));
    stage_set_memory(kernel, 2, probe_buffer(20 << 20));
    stage_set_memory(kernel, 3,
                     image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2100, 2100}, 2100 * 2100 * 4));
    stage_launch(probe.queue, kernel, NULL);
}

static char *shared(const void *bytes, size_t size)
{
    char *address = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, size, 0);
    CHECK(clEnqueueSVMMemcpy(probe.queue, CL_TRUE, address, bytes, size, 0, NULL, NULL));
    return address;
}

/* The argument points into one allocation, which leads to a second, and that to a third. */
static void svm(void)
{
    cl_kernel kernel = stage_kernel("kernel void work(global uint *out, global ulong *first)\n"
                                    "{\n"
                                    "    size_t i = get_global_id(0);\n"
                                    "    out[i] = ((global uint *)*(global ulong *)*first)[i];\n"
                                    "}\n");
    shared(stage_pattern(64), 64);
    char *third = shared(stage_pattern(1024), 1024);
    char *second = shared(&(char *){third + 512}, sizeof(char *));
    char *first = shared((char *[]){NULL, second}, 2 * sizeof(char *));
    CHECK(clSetKernelArgSVMPointer(kernel, 1, first + sizeof(char *)));
    CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 2 * sizeof(char *),
                              ((char *[]){second, third})));
    stage_launch(probe.queue, kernel, NULL);
}

static void flat_svm(void)
{
    cl_kernel kernel = stage_kernel(add_two);
    char *both = shared(stage_pattern(8192), 8192);
    CHECK(clSetKernelArgSVMPointer(kernel, 1, both));
    CHECK(clSetKernelArgSVMPointer(kernel, 2, both + 4096));
    stage_launch(probe.queue, kernel, NULL);
}

/* Reads one element past the end, which only Oclgrind notices. */
static void overrun(void)
{
    launch_two("kernel void work(global uint *out, global uint *a, global uint *b)\n"
               "{\n"
               "    size_t i = get_global_id(0);\n"
               "    out[i] = a[i + 1] + b[i];\n"
               "}\n",
               stage_input(0, STAGE_BYTES), stage_input(0, STAGE_BYTES));
}

int main(int argc, char **argv)
{
    static const struct stage_variant variants[] = {{"twice", twice},
                                                    {"values", values},
                                                    {"sub-buffers", sub_buffers},
                                                    {"orphans", orphans},
                                                    {"host-flags", host_flags},
                                                    {"large", large},
                                                    {"images", images},
                                                    {"svm", svm},
                                                    {"flat-svm", flat_svm},
                                                    {"overrun", overrun},
                                                    {0}};
    return stage_main(argc, argv, variants);
}
