/* A generated kernel has one image or sampler argument more than the device allows. */
#include "probe.h"

static cl_kernel generate(const char *type, cl_uint count)
{
    char *source;
    size_t length;
    FILE *text = open_memstream(&source, &length);
    fputs("kernel void blend(", text);
    for (cl_uint i = 0; i < count; i++)
        fprintf(text, "%s%s layer%u", i ? ", " : "", type, i);
    fputs(")\n{\n}\n", text);
    fclose(text);
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "blend");
    free(source);
    return kernel;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "read write samplers");
    bool samplers = probe_is("samplers"), read = probe_is("read");
    cl_uint limit = probe_limit(samplers ? CL_DEVICE_MAX_SAMPLERS
                                : read   ? CL_DEVICE_MAX_READ_IMAGE_ARGS
                                         : CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
    cl_uint count = probe.fixed ? limit : limit + 1;
    probe_print("limit", limit);
    probe_print("count", count);

    cl_int code;
    cl_sampler sampler = clCreateSampler(probe.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, &code);
    probe_check(code, "clCreateSampler");
    cl_mem image = probe_image(read ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, 4, 4);
    const void *layer = samplers ? (void *)&sampler : (void *)&image;

    const char *image_type = read ? "read_only image2d_t" : "write_only image2d_t";
    cl_kernel kernel = generate(samplers ? "sampler_t" : image_type, count);
    for (cl_uint i = 0; i < limit; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(void *), layer));
    if (count > limit)
        CHECK(clSetKernelArg(kernel, limit, sizeof(void *), layer)); /* @culprit */
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));        /* @symptom */
    CHECK(clFinish(probe.queue));
    CHECK(clReleaseSampler(sampler));
    return probe_end();
}
