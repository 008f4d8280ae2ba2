/* Preloaded behind clblame, this ends the program in place of launching a kernel that is not a twin. The
 * originals of the tests have barriers that could hang a GPU. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* A twin has four hidden arguments, and several for each pointer. No original has this many. */
enum { LEAST_TWIN_ARGUMENTS = 7 };

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    cl_uint arguments = 0;
    NEXT(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
    if (arguments < LEAST_TWIN_ARGUMENTS) {
        fputs("an original kernel was about to run\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, wait_count,
                                        wait_list, event);
}
