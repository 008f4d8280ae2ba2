#include "dispatch.h"

#include "device.h"
#include "engine.h"

static cl_int decline(void)
{
    return CL_INVALID_OPERATION;
}

/* The linker binds these names to the driver's own functions. The entries left out are NULL. */
#define HAS(name) .name = name
#define DECLINES(name) .name = (void *)decline

/* clang-format off */
static const cl_icd_dispatch dispatch = {
    HAS(clBuildProgram), HAS(clCloneKernel), HAS(clCompileProgram), HAS(clCreateBuffer),
    HAS(clCreateBufferWithProperties), HAS(clCreateCommandQueue), HAS(clCreateCommandQueueWithProperties),
    HAS(clCreateContext), HAS(clCreateContextFromType), HAS(clCreateFromGLBuffer), HAS(clCreateImage),
    HAS(clCreateImage2D), HAS(clCreateImage3D), HAS(clCreateImageWithProperties), HAS(clCreateKernel),
    HAS(clCreateKernelsInProgram), HAS(clCreateProgramWithBinary), HAS(clCreateProgramWithIL),
    HAS(clCreateProgramWithSource), HAS(clCreateSampler), HAS(clCreateSamplerWithProperties),
    HAS(clCreateSubBuffer), HAS(clCreateUserEvent), HAS(clEnqueueAcquireGLObjects), HAS(clEnqueueBarrier),
    HAS(clEnqueueBarrierWithWaitList), HAS(clEnqueueCopyBuffer), HAS(clEnqueueCopyBufferRect),
    HAS(clEnqueueCopyBufferToImage), HAS(clEnqueueCopyImage), HAS(clEnqueueCopyImageToBuffer),
    HAS(clEnqueueFillBuffer), HAS(clEnqueueFillImage), HAS(clEnqueueMapBuffer), HAS(clEnqueueMapImage),
    HAS(clEnqueueMarker), HAS(clEnqueueMarkerWithWaitList), HAS(clEnqueueMigrateMemObjects),
    HAS(clEnqueueNDRangeKernel), HAS(clEnqueueReadBuffer), HAS(clEnqueueReadBufferRect),
    HAS(clEnqueueReadImage), HAS(clEnqueueReleaseGLObjects), HAS(clEnqueueSVMFree), HAS(clEnqueueSVMMap),
    HAS(clEnqueueSVMMemFill), HAS(clEnqueueSVMMemcpy), HAS(clEnqueueSVMMigrateMem), HAS(clEnqueueSVMUnmap),
    HAS(clEnqueueTask), HAS(clEnqueueUnmapMemObject), HAS(clEnqueueWaitForEvents),
    HAS(clEnqueueWriteBuffer), HAS(clEnqueueWriteBufferRect), HAS(clEnqueueWriteImage), HAS(clFinish),
    HAS(clFlush), HAS(clGetCommandQueueInfo), HAS(clGetContextInfo), HAS(clGetDeviceIDs),
    HAS(clGetDeviceInfo), HAS(clGetEventInfo), HAS(clGetEventProfilingInfo),
    HAS(clGetExtensionFunctionAddressForPlatform), HAS(clGetImageInfo), HAS(clGetKernelArgInfo),
    HAS(clGetKernelInfo), HAS(clGetKernelWorkGroupInfo), HAS(clGetMemObjectInfo), HAS(clGetPlatformInfo),
    HAS(clGetProgramBuildInfo), HAS(clGetProgramInfo), HAS(clGetSamplerInfo),
    HAS(clGetSupportedImageFormats), HAS(clLinkProgram), HAS(clReleaseCommandQueue), HAS(clReleaseContext),
    HAS(clReleaseDevice), HAS(clReleaseEvent), HAS(clReleaseKernel), HAS(clReleaseMemObject),
    HAS(clReleaseProgram), HAS(clReleaseSampler), HAS(clRetainCommandQueue), HAS(clRetainContext),
    HAS(clRetainDevice), HAS(clRetainEvent), HAS(clRetainKernel), HAS(clRetainMemObject),
    HAS(clRetainProgram), HAS(clRetainSampler), HAS(clSVMAlloc), HAS(clSVMFree),
    HAS(clSetContextDestructorCallback), HAS(clSetEventCallback), HAS(clSetKernelArg),
    HAS(clSetKernelArgSVMPointer), HAS(clSetKernelExecInfo), HAS(clSetMemObjectDestructorCallback),
    HAS(clSetUserEventStatus), HAS(clWaitForEvents), HAS(clGetPlatformIDs),
    HAS(clGetExtensionFunctionAddress),
    DECLINES(clCreateSubDevices), DECLINES(clEnqueueNativeKernel), DECLINES(clGetDeviceAndHostTimer),
    DECLINES(clGetHostTimer), DECLINES(clGetKernelSubGroupInfo), DECLINES(clGetPipeInfo),
    DECLINES(clSetDefaultDeviceCommandQueue), DECLINES(clSetProgramReleaseCallback),
    DECLINES(clSetProgramSpecializationConstant), DECLINES(clUnloadPlatformCompiler),
};
/* clang-format on */

void dispatch_start(const char *personality_name)
{
    settings_read(personality_name);
    if (!personality.immediate && !pocl_start(engine_kill))
        return;
    object_start(&dispatch);
    device_start();
    if (!personality.immediate)
        engine_start();
}
