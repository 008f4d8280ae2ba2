/* One argument of a kernel is left out or set wrongly, in the way that the variant names. */
#include "probe.h"

enum { DATA, IMAGE, SCRATCH, GAIN, SEED, ARGUMENTS };

static const char source[] =
    "kernel void shade(global float *data, read_only image2d_t image, local float *scratch, float gain,\n"
    "                  long seed)\n"
    "{\n"
    "    scratch[0] = gain;\n"
    "    data[0] = scratch[0] + seed;\n"
    "}\n";

struct argument {
    size_t size;
    const void *value;
};

static cl_mem buffer_of_another_context(void)
{
    cl_context own = probe.context;
    cl_int code;
    probe.context = clCreateContext(NULL, 1, &probe.device, NULL, NULL, &code);
    probe_check(code, "clCreateContext");
    cl_mem buffer = probe_buffer(64);
    probe.context = own;
    return buffer;
}

static void set_wrongly(cl_kernel kernel, cl_mem data, cl_mem image)
{
    double gain = 2;
    float scratch[16] = {0};
    cl_mem foreign = probe_is("other-context") ? buffer_of_another_context() : NULL;
    if (probe_is("size"))
        CHECK(clSetKernelArg(kernel, GAIN, sizeof gain, &gain)); /* @size */
    if (probe_is("index"))
        CHECK(clSetKernelArg(kernel, ARGUMENTS, sizeof data, &data)); /* @index */
    if (probe_is("buffer-for-image"))
        CHECK(clSetKernelArg(kernel, IMAGE, sizeof data, &data)); /* @buffer-for-image */
    if (probe_is("image-for-buffer"))
        CHECK(clSetKernelArg(kernel, DATA, sizeof image, &image)); /* @image-for-buffer */
    if (probe_is("buffer-for-scalar"))
        CHECK(clSetKernelArg(kernel, SEED, sizeof data, &data)); /* @buffer-for-scalar */
    if (probe_is("other-context"))
        CHECK(clSetKernelArg(kernel, DATA, sizeof foreign, &foreign)); /* @other-context */
    if (probe_is("local-value"))
        CHECK(clSetKernelArg(kernel, SCRATCH, sizeof scratch, scratch)); /* @local-value */
}

int main(int argc, char **argv)
{
    probe_start(
        argc, argv,
        "unset size index buffer-for-image image-for-buffer buffer-for-scalar other-context local-value");
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "shade");
    cl_mem data = probe_buffer(64), image = probe_image(CL_MEM_READ_ONLY, 4, 4);
    float gain = 2;
    cl_long seed = 7;
    const struct argument arguments[ARGUMENTS] = {
        {sizeof data, &data}, {sizeof image, &image}, {64, NULL}, {sizeof gain, &gain}, {sizeof seed, &seed},
    };

    for (cl_uint i = 0; i < ARGUMENTS; i++)
        if (probe.fixed || !probe_is("unset") || i != GAIN)
            CHECK(clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value));
    if (!probe.fixed)
        set_wrongly(kernel, data, image);
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL)); /* @unset */
    return probe_end();
}
