#include "dispatch.h"

#include "device.h"
#include "engine.h"

static cl_int decline(void)
{
    return CL_INVALID_OPERATION;
}

/* clang-format off */
#define IMPLEMENTED(X) \
    X(clBuildProgram) X(clCloneKernel) X(clCompileProgram) X(clCreateBuffer) \
    X(clCreateBufferWithProperties) X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) \
    X(clCreateContext) X(clCreateContextFromType) X(clCreateFromGLBuffer) X(clCreateImage) \
    X(clCreateImage2D) X(clCreateImage3D) X(clCreateImageWithProperties) X(clCreateKernel) \
    X(clCreateKernelsInProgram) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clCreateProgramWithSource) X(clCreateSampler) X(clCreateSamplerWithProperties) X(clCreateSubBuffer) \
    X(clCreateUserEvent) X(clEnqueueAcquireGLObjects) X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList) \
    X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) X(clEnqueueCopyBufferToImage) X(clEnqueueCopyImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueFillBuffer) X(clEnqueueFillImage) X(clEnqueueMapBuffer) \
    X(clEnqueueMapImage) X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueReadImage) \
    X(clEnqueueReleaseGLObjects) X(clEnqueueSVMFree) X(clEnqueueSVMMap) X(clEnqueueSVMMemFill) \
    X(clEnqueueSVMMemcpy) X(clEnqueueSVMMigrateMem) X(clEnqueueSVMUnmap) X(clEnqueueTask) \
    X(clEnqueueUnmapMemObject) X(clEnqueueWaitForEvents) X(clEnqueueWriteBuffer) \
    X(clEnqueueWriteBufferRect) X(clEnqueueWriteImage) X(clFinish) X(clFlush) X(clGetCommandQueueInfo) \
    X(clGetContextInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
    X(clGetExtensionFunctionAddressForPlatform) X(clGetImageInfo) X(clGetKernelArgInfo) X(clGetKernelInfo) \
    X(clGetKernelWorkGroupInfo) X(clGetMemObjectInfo) X(clGetPlatformInfo) X(clGetProgramBuildInfo) \
    X(clGetProgramInfo) X(clGetSamplerInfo) X(clGetSupportedImageFormats) X(clLinkProgram) \
    X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseDevice) X(clReleaseEvent) X(clReleaseKernel) \
    X(clReleaseMemObject) X(clReleaseProgram) X(clReleaseSampler) X(clRetainCommandQueue) \
    X(clRetainContext) X(clRetainDevice) X(clRetainEvent) X(clRetainKernel) X(clRetainMemObject) \
    X(clRetainProgram) X(clRetainSampler) X(clSVMAlloc) X(clSVMFree) X(clSetContextDestructorCallback) \
    X(clSetEventCallback) X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
    X(clSetMemObjectDestructorCallback) X(clSetUserEventStatus) X(clWaitForEvents) X(clGetPlatformIDs) \
    X(clGetExtensionFunctionAddress)
#define DECLINED(X) \
    X(clCreateSubDevices) X(clEnqueueNativeKernel) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
    X(clGetKernelSubGroupInfo) X(clGetPipeInfo) X(clSetDefaultDeviceCommandQueue) \
    X(clSetProgramReleaseCallback) X(clSetProgramSpecializationConstant) X(clUnloadPlatformCompiler)
/* clang-format on */

/* The linker binds these names to the driver's own functions. The entries left out are NULL. */
#define OWN_ENTRY(name) .name = (name),
#define DECLINING_ENTRY(name) .name = (void *)decline,
static cl_icd_dispatch dispatch = {IMPLEMENTED(OWN_ENTRY) DECLINED(DECLINING_ENTRY)};

/* "OPENCL31". A driver for cl_khr_icd 2.0 has it in two entries of its table, in place of functions. */
#define ICD2_TAG ((void *)0x4F50454E434C3331)

void *dispatch_function(cl_platform_id platform, const char *wanted)
{
#define OWN_FUNCTION(name) {#name, name},
#define DECLINING_FUNCTION(name) {#name, decline},
    static const struct {
        const char *name;
        void *function;
    } functions[] = {IMPLEMENTED(OWN_FUNCTION) DECLINED(DECLINING_FUNCTION)};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, wanted) == 0)
            return functions[i].function;
    return NULL;
}

void dispatch_start(const char *personality_name)
{
    settings_read(personality_name);
    if (settings.use_pocl && !pocl_start(engine_kill))
        return;
    if (settings.icd2) {
        dispatch.clGetPlatformIDs = ICD2_TAG;
        dispatch.clUnloadCompiler = ICD2_TAG;
    }
    object_start(&dispatch);
    device_start();
    if (!personality.immediate)
        engine_start();
}
