/* The extension functions that the tests use. They are declared here because the Khronos headers
 * lack some, and have renamed the types of others from one release to the next. */
#ifndef EXTENSION_TYPES_H
#define EXTENSION_TYPES_H

#include <CL/cl.h>

typedef cl_mem clCreateBufferNV_type(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);

typedef cl_int clSetKernelArgDevicePointerEXT_type(cl_kernel, cl_uint, cl_ulong);

typedef void *clDeviceMemAllocINTEL_type(cl_context, cl_device_id, const cl_ulong *, size_t, cl_uint,
                                         cl_int *);
typedef cl_int clMemBlockingFreeINTEL_type(cl_context, void *);
typedef cl_int clSetKernelArgMemPointerINTEL_type(cl_kernel, cl_uint, const void *);
typedef cl_int clEnqueueMemcpyINTEL_type(cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint,
                                         const cl_event *, cl_event *);

typedef cl_mem clCreateFromEGLImageKHR_type(cl_context, void *, void *, cl_mem_flags, const intptr_t *,
                                            cl_int *);
typedef cl_int clEnqueueAcquireEGLObjectsKHR_type(cl_command_queue, cl_uint, const cl_mem *, cl_uint,
                                                  const cl_event *, cl_event *);
typedef clEnqueueAcquireEGLObjectsKHR_type clEnqueueReleaseEGLObjectsKHR_type;

typedef void *clCreateCommandBufferKHR_type(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
typedef cl_int clCommandNDRangeKernelKHR_type(void *, cl_command_queue, const cl_ulong *, cl_kernel, cl_uint,
                                              const size_t *, const size_t *, const size_t *, cl_uint,
                                              const cl_uint *, cl_uint *, void **);
typedef cl_int clFinalizeCommandBufferKHR_type(void *);
typedef cl_int clReleaseCommandBufferKHR_type(void *);
typedef cl_int clEnqueueCommandBufferKHR_type(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *,
                                              cl_event *);

/* Two functions that no tool can know. The second sets count numbers from first on to value * scale,
 * and kills the device if they overrun the buffer. It has arguments in every place that a forwarder
 * must preserve: integer registers, a floating-point register, and the stack. */
typedef cl_mem clCreateBufferMOCK_type(cl_context, size_t);
typedef cl_int clEnqueuePaintMOCK_type(cl_command_queue queue, cl_mem buffer, size_t first, size_t count,
                                       double scale, cl_uint waits, const cl_event *wait_list,
                                       cl_event *event, cl_int *painted, cl_int value);

#endif
