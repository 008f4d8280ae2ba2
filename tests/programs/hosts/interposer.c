/* Another preloaded OpenCL tool, which wraps one function in the usual way. */
#include "host.h"

#include <CL/cl.h>
#include <dlfcn.h>

cl_int clFinish(cl_command_queue queue)
{
    __typeof__(&clFinish) next = (__typeof__(&clFinish))dlsym(RTLD_NEXT, "clFinish");
    EXPECT(next);
    host_say("interposed clFinish");
    cl_int code = next(queue);
    host_say("interposer got %d", code);
    return code;
}
