/* fills_device PARTS: launches a kernel on one buffer of that many 64ths of the device's memory. Then it uses
 * all but one of the other 64ths, and launches again. */
#include "host.h"

#include <stdlib.h>

enum { PARTS = 64 };

static const char source[] = "kernel void number(global int *to) { to[get_global_id(0) ^ 1] = 1; }";

static cl_mem create(const struct host *host, size_t bytes)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(host->context, 0, bytes, NULL, &code);
    CHECK(code);
    return buffer;
}

int main(int count, char **arguments)
{
    size_t own = count == 2 ? strtoul(arguments[1], NULL, 10) : 1;
    struct host host = host_open();
    cl_ulong memory;
    CHECK(clGetDeviceInfo(host.device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL));
    const size_t part = memory / PARTS, items = 64;
    cl_kernel kernel = host_kernel(host_build(&host, source, NULL), "number");
    cl_mem buffer = create(&host, own * part);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    for (size_t used = own; used < PARTS - 1; used++)
        CHECK(clEnqueueFillBuffer(host.queue, create(&host, part), &count, sizeof count, 0, part, 0, NULL,
                                  NULL));
    CHECK(clEnqueueNDRangeKernel(host.queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    return EXIT_SUCCESS;
}
