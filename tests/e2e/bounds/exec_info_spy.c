/* Preloaded behind clblame, this prints for each launch how many SVM pointers the driver was given for that
 * very kernel object. PoCL runs a kernel the same way without them, so nothing else would show. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static struct setting {
    cl_kernel kernel;
    size_t pointers;
} settings[64];
static unsigned count;

static void note(cl_kernel kernel, size_t pointers)
{
    settings[count++ % 64] = (struct setting){kernel, pointers};
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code)
{
    cl_kernel kernel = NEXT(clCreateKernel)(program, name, code);
    note(kernel, 0);
    return kernel;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size, const void *value)
{
    note(kernel, size / sizeof(void *));
    return NEXT(clSetKernelExecInfo)(kernel, name, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    size_t pointers = 0;
    for (unsigned i = 0; i < count; i++)
        pointers = settings[i].kernel == kernel ? settings[i].pointers : pointers;
    printf("%zu ", pointers);
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, wait_count,
                                        wait_list, event);
}
