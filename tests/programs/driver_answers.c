/* Prints what a healthy driver says and does, for the tests of the test driver. */
#include "../fake_driver/extension_types.h"
#include "helper.h"

#include <CL/cl_ext.h>
#include <CL/cl_icd.h>

static const char source[] = "kernel void stage(global float *out, local float *tile, int index)\n"
                             "{\n"
                             "    volatile private float own[4];\n"
                             "    own[index % 5] = 1.0f;\n"
                             "    tile[index] = own[0];\n"
                             "    *out = tile[0];\n"
                             "}\n";

static cl_ulong local_bytes(cl_kernel kernel)
{
    cl_ulong bytes;
    CHECK(clGetKernelWorkGroupInfo(kernel, probe.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, 0));
    return bytes;
}

static void local_memory(void)
{
    cl_kernel kernel = probe_kernel(probe_program(source, NULL), "stage");
    probe_print("unset", local_bytes(kernel));
    cl_mem out = probe_buffer(64);
    cl_int index = 16;
    CHECK(clSetKernelArg(kernel, 0, sizeof out, &out));
    CHECK(clSetKernelArg(kernel, 2, sizeof index, &index));
    CHECK(clSetKernelArg(kernel, 1, probe_limit(CL_DEVICE_LOCAL_MEM_SIZE), NULL));
    probe_print("full", local_bytes(kernel));
    helper_print("full_launch", clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));

    /* The device has lived through the refusal, and lives through an index one past the end. */
    CHECK(clSetKernelArg(kernel, 1, index * sizeof(float), NULL));
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
}

static void near_overruns(void)
{
    cl_mem out = probe_buffer(4096);
    helper_launch(probe.queue, helper_scatter(out, 1024), NULL, NULL);
    helper_launch(probe.queue, helper_scatter(out, 1024 + 600000), NULL, NULL);
}

static cl_int status_of(cl_event event)
{
    cl_int status;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

static void statuses(void)
{
    cl_event gate = helper_user_event(), done;
    helper_launch(helper_queue(CL_QUEUE_PROFILING_ENABLE), helper_spinner(0.5), gate, &done);
    helper_print("gated", status_of(done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    while (status_of(done) > CL_RUNNING)
        helper_sleep(0.001);
    helper_print("started", status_of(done));
    CHECK(clWaitForEvents(1, &done));
    helper_print("waited", status_of(done));

    cl_ulong start, end;
    CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    probe_print("took_time", end > start);
}

static void limits(void)
{
    probe_print("is_gpu", probe_limit(CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU);
    probe_print("memory", probe_limit(CL_DEVICE_GLOBAL_MEM_SIZE));
    probe_print("local_memory", probe_limit(CL_DEVICE_LOCAL_MEM_SIZE));
    probe_print("constant_memory", probe_limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE));
    probe_print("group_size", probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE));
    if (probe_limit(CL_DEVICE_VENDOR_ID) == 0x10de)
        probe_print("time_limit", probe_limit(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV));
}

static cl_platform_id own_platform(void)
{
    cl_platform_id platform;
    CHECK(clGetDeviceInfo(probe.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    return platform;
}

static void identity(void)
{
    static const cl_uint of_platform[] = {CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION,
                                          CL_PLATFORM_ICD_SUFFIX_KHR};
    static const cl_uint of_device[] = {CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    static const cl_uint of_vendor[] = {CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, CL_DEVICE_WAVEFRONT_WIDTH_AMD,
                                        CL_DEVICE_ID_INTEL};
    char text[200];
    printf("identity=");
    for (int i = 0; i < 7; i++) {
        CHECK(i < 4 ? clGetPlatformInfo(own_platform(), of_platform[i], sizeof text, text, NULL)
                    : clGetDeviceInfo(probe.device, of_device[i - 4], sizeof text, text, NULL));
        printf("%s|", text);
    }
    printf("%#x\nvendor_queries=", (unsigned)probe_limit(CL_DEVICE_VENDOR_ID));
    for (int i = 0; i < 3; i++)
        printf("%d", clGetDeviceInfo(probe.device, of_vendor[i], sizeof text, text, NULL) == CL_SUCCESS);
    printf("\n");
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)probe.device;
    probe_print("tagged", (intptr_t)table->clGetPlatformIDs == 0x4F50454E434C3331);
}

static cl_int launch_group(const char *options, size_t global, size_t local)
{
    static const char count[] = "kernel void count(global int *data, int unused) { atomic_inc(data); }";
    cl_kernel kernel = probe_kernel(probe_program(count, options), "count");
    cl_mem counter = probe_buffer(4);
    cl_int ran = 0;
    CHECK(clSetKernelArg(kernel, 0, sizeof counter, &counter));
    CHECK(clSetKernelArg(kernel, 1, sizeof ran, &ran));
    cl_int code = clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    CHECK(clEnqueueReadBuffer(probe.queue, counter, CL_TRUE, 0, sizeof ran, &ran, 0, NULL, NULL));
    return code == CL_SUCCESS ? ran : code;
}

static void groups(void)
{
    helper_print("of_1024", launch_group(NULL, 1024, 1024));
    helper_print("of_2048", launch_group(NULL, 2048, 2048));
    helper_print("uneven", launch_group(NULL, 100, 64));
}

static void transfers(void)
{
    cl_int values[] = {1, 2, 3, 4}, seven = 7;
    cl_mem first = probe_buffer(sizeof values), second = probe_buffer(sizeof values);
    void *shared = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, sizeof values, 0);
    CHECK(clEnqueueWriteBuffer(probe.queue, first, CL_FALSE, 0, sizeof values, values, 0, NULL, NULL));
    CHECK(clEnqueueFillBuffer(probe.queue, first, &seven, sizeof seven, 4, 4, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(probe.queue, first, second, 0, 4, 12, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(probe.queue, second, CL_FALSE, 0, sizeof values, shared, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(probe.queue, CL_TRUE, values, shared, sizeof values, 0, NULL, NULL));
    printf("values=%d %d %d %d\n", values[0], values[1], values[2], values[3]);
    clSVMFree(probe.context, shared);
}

static void svm(void)
{
    for (int i = 1; i <= 3; i++) {
        void *pointer = clSVMAlloc(probe.context, CL_MEM_READ_WRITE, i < 3 ? 64 : (size_t)1 << 50, 0);
        printf("allocation_%d=%d\n", i, pointer != NULL);
        if (pointer)
            CHECK(clEnqueueSVMFree(probe.queue, 1, &pointer, NULL, NULL, 0, NULL, NULL));
    }
}

static void default_queue(void)
{
    cl_queue_properties list[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
    cl_int code;
    cl_command_queue first = clCreateCommandQueueWithProperties(probe.context, probe.device, list, &code);
    probe_check(code, "clCreateCommandQueueWithProperties");
    probe_print("same", first == clCreateCommandQueueWithProperties(probe.context, probe.device, list, NULL));
    cl_uint references;
    CHECK(clGetCommandQueueInfo(first, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL));
    probe_print("references", references);
    CHECK(clReleaseCommandQueue(first));
    CHECK(clReleaseCommandQueue(first));
    helper_print("third_release", clReleaseCommandQueue(first));
}

static void planes(void)
{
    cl_int code;
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 64, 32};
    cl_mem whole = clCreateImage(probe.context, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
                                 &(cl_image_format){CL_NV12_INTEL, CL_UNORM_INT8}, &shape, NULL, &code);
    probe_check(code, "clCreateImage");
    for (size_t i = 0; i < 2; i++) {
        shape = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_depth = i, .mem_object = whole};
        cl_image_format format = {i ? CL_RG : CL_R, CL_UNORM_INT8};
        cl_mem plane = clCreateImage(probe.context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
        CHECK(clGetImageInfo(plane, CL_IMAGE_WIDTH, sizeof(size_t), &shape.image_width, NULL));
        CHECK(clGetImageInfo(plane, CL_IMAGE_HEIGHT, sizeof(size_t), &shape.image_height, NULL));
        printf("plane_%zu=%zux%zu\n", i, shape.image_width, shape.image_height);
        CHECK(clReleaseMemObject(plane));
    }
    CHECK(clReleaseMemObject(whole));
}

/* The address replaces an argument whose buffer is gone. */
static void device_address(void)
{
    enum { PRIVATE_ADDRESS = 0x5000, ADDRESS = 0x5001 };
    cl_int code;
    cl_mem buffer =
        clCreateBufferWithProperties(probe.context, (cl_mem_properties[]){PRIVATE_ADDRESS, CL_TRUE, 0},
                                     CL_MEM_READ_WRITE, 64, NULL, &code);
    probe_check(code, "clCreateBufferWithProperties");
    cl_mem gone = clCreateBuffer(probe.context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    cl_kernel kernel = helper_scatter(gone, 0);
    CHECK(clReleaseMemObject(gone));
    cl_ulong address;
    CHECK(clGetMemObjectInfo(buffer, ADDRESS, sizeof address, &address, NULL));
    clSetKernelArgDevicePointerEXT_type *set =
        clGetExtensionFunctionAddressForPlatform(own_platform(), "clSetKernelArgDevicePointerEXT");
    CHECK(set(kernel, 0, address));
    helper_launch(probe.queue, kernel, NULL, NULL);
    float first;
    CHECK(helper_read(probe.queue, buffer, &first));
    probe_print("written", first == 1);
    CHECK(clReleaseMemObject(buffer));
}

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "limits local-memory near-overruns statuses identity groups non-uniform transfers svm "
                "default-queue planes device-address");
    if (probe_is("identity"))
        identity();
    if (probe_is("groups"))
        groups();
    if (probe_is("non-uniform"))
        helper_print("uneven", launch_group("-cl-arm-non-uniform-work-group-size", 100, 64));
    if (probe_is("transfers"))
        transfers();
    if (probe_is("svm"))
        svm();
    if (probe_is("default-queue"))
        default_queue();
    if (probe_is("planes"))
        planes();
    if (probe_is("device-address"))
        device_address();
    if (probe_is("limits"))
        limits();
    if (probe_is("local-memory"))
        local_memory();
    if (probe_is("near-overruns"))
        near_overruns();
    if (probe_is("statuses"))
        statuses();
    return helper_end();
}
