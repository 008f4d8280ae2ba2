/* With `fixed`, programs that look wrong but that the specification or an extension allows. Without it, the
 * nearest program that is wrong. */
#include "helper.h"

#include <CL/cl_ext.h>

#define CANCELLATIONS 3000

static const char source[] = "typedef global float *image_row;\n"
                             "kernel void first_only(global float *used, global float *unused)\n"
                             "{\n"
                             "    used[get_global_id(0)] = 1.0f;\n"
                             "}\n"
                             "kernel void fill_row(image_row row)\n"
                             "{\n"
                             "    row[0] = 1.0f;\n"
                             "}\n";

static cl_kernel first_only(const char *options, cl_mem used, cl_mem unused)
{
    cl_kernel kernel = probe_kernel(probe_program(source, options), "first_only");
    CHECK(clSetKernelArg(kernel, 0, sizeof used, &used));
    CHECK(clSetKernelArg(kernel, 1, sizeof unused, &unused));
    return kernel;
}

static void launch(cl_kernel kernel, size_t global, size_t local)
{
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); /* @launch */
    CHECK(clFinish(probe.queue));
}

static void large_group(void)
{
    probe_print("stated", probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    launch(first_only(NULL, probe_buffer(8192), NULL), 2048, probe.fixed ? 1024 : 2048);
}

static void non_uniform(void)
{
    const char *options = probe.fixed ? "-cl-arm-non-uniform-work-group-size" : NULL;
    launch(first_only(options, probe_buffer(512), NULL), 100, 64);
}

static cl_mem create_image(cl_mem_flags flags, cl_channel_order order, cl_image_desc shape)
{
    cl_int code;
    cl_image_format format = {order, CL_UNORM_INT8};
    cl_mem image = clCreateImage(probe.context, flags, &format, &shape, NULL, &code);
    probe_check(code, "clCreateImage");
    return image;
}

static void plane(void)
{
    static char pixels[64 * 64];
    cl_mem frame = create_image(CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, CL_NV12_INTEL,
                                (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 64, 32});
    cl_mem luma =
        create_image(CL_MEM_READ_WRITE, CL_R, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .buffer = frame});
    size_t zero[3] = {0}, all[3] = {64, probe.fixed ? 32 : 64, 1};
    CHECK(clEnqueueWriteImage(probe.queue, luma, CL_TRUE, zero, all, 0, 0, pixels, 0, 0, 0)); /* @plane */
    CHECK(clReleaseMemObject(luma));
    CHECK(clReleaseMemObject(frame));
}

static void default_queue(void)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue first =
        clCreateCommandQueueWithProperties(probe.context, probe.device, properties, NULL);
    cl_command_queue second =
        clCreateCommandQueueWithProperties(probe.context, probe.device, properties, NULL);
    CHECK(!first || first != second);
    CHECK(clReleaseCommandQueue(first));
    CHECK(clReleaseCommandQueue(second)); /* @default-queue */
    if (!probe.fixed)
        CHECK(clReleaseCommandQueue(first));
}

static void device_address(void)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(probe.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    cl_int (*set_address)(cl_kernel, cl_uint, cl_ulong) =
        clGetExtensionFunctionAddressForPlatform(platform, "clSetKernelArgDevicePointerEXT");
    cl_mem old = clCreateBuffer(probe.context, 0, 64, NULL, NULL);
    void *replacement = clSVMAlloc(probe.context, 0, 64, 0);
    cl_kernel kernel = first_only(NULL, old, NULL);
    CHECK(clReleaseMemObject(old)); /* @device-address */
    CHECK(set_address(kernel, probe.fixed ? 0 : 1, (uintptr_t)replacement));
    launch(kernel, 1, 1);
    clSVMFree(probe.context, replacement);
}

/* Every other user event is cancelled, and the first marker is waited for only after all of them. */
static void cancellations(void)
{
    cl_event first = NULL;
    for (int i = 0; i < CANCELLATIONS; i++) {
        cl_event gate = helper_user_event();
        if (i == 0)
            CHECK(clEnqueueMarkerWithWaitList(helper_queue(0), 1, &gate, &first));
        CHECK(clSetUserEventStatus(gate, i % 2 ? CL_COMPLETE : -1));
        CHECK(clReleaseEvent(gate));
    }
    helper_print("wait", clWaitForEvents(1, &first));
}

static void mapped(void)
{
    cl_mem in_use = probe_buffer(64), other = probe_buffer(64);
    cl_kernel kernel = probe.fixed ? first_only(NULL, other, in_use) : first_only(NULL, in_use, other);
    void *host = clEnqueueMapBuffer(probe.queue, in_use, 1, CL_MAP_WRITE, 0, 64, 0, 0, 0, 0); /* @mapped */
    launch(kernel, 1, 1);
    CHECK(clEnqueueUnmapMemObject(probe.queue, in_use, host, 0, NULL, NULL));
}

/* The free waits for a user event. On its own queue, the launch comes after it all the same. */
static void deferred_free(void)
{
    void *data = clSVMAlloc(probe.context, 0, 64, 0);
    cl_kernel kernel = first_only(NULL, probe_buffer(64), NULL);
    cl_event gate = helper_user_event();
    cl_command_queue queue = helper_queue(0), other = probe.fixed ? probe.queue : queue;
    CHECK(clSetKernelArgSVMPointer(kernel, 1, data));
    CHECK(clEnqueueSVMFree(queue, 1, &data, NULL, NULL, 1, &gate, NULL)); /* @deferred-free */
    helper_launch(other, kernel, NULL, NULL);
    CHECK(clFinish(probe.queue));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void pointer_named_image(void)
{
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "fill_row");
    cl_mem row = probe_buffer(64);
    CHECK(clSetKernelArg(kernel, 0, sizeof row, &row));
    launch(kernel, 1, 1);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } variants[] = {{"large-group", large_group},
                    {"non-uniform", non_uniform},
                    {"plane", plane},
                    {"default-queue", default_queue},
                    {"device-address", device_address},
                    {"cancellations", cancellations},
                    {"mapped", mapped},
                    {"deferred-free", deferred_free},
                    {"pointer-named-image", pointer_named_image}};
    probe_start(
        argc, argv,
        "large-group non-uniform plane default-queue device-address cancellations mapped deferred-free "
        "pointer-named-image");
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        if (probe_is(variants[i].name))
            variants[i].run();
    return helper_end();
}
