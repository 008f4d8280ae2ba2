/* Preloaded behind clblame, this runs no kernel of run_launches, and prints whether each launch was of the
 * original or of a twin. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum { OWN_ARGUMENTS = 5 };

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    (void)dimensions, (void)offset, (void)global, (void)local;
    char name[256] = "";
    cl_uint arguments = 0;
    NEXT(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    NEXT(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
    if (strncmp(name, "test_", strlen("test_")) == 0)
        puts(arguments == OWN_ARGUMENTS ? "original" : "twin");
    return NEXT(clEnqueueMarkerWithWaitList)(queue, wait_count, wait_list, event);
}
