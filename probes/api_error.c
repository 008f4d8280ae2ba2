/* A call fails by its own fault.
 *
 * flags:     a buffer is to be both read-only and write-only.
 * wait-list: a wait list has a length but no events.
 * query:     a device is asked for a property that it lacks, and the program carries on. */
#include "probe.h"

int main(int argc, char **argv)
{
    probe_start(argc, argv, "flags wait-list query");
    if (probe_is("flags")) {
        cl_int code;
        cl_mem_flags flags = CL_MEM_READ_ONLY | (probe.fixed ? 0 : CL_MEM_WRITE_ONLY);
        cl_mem buffer = clCreateBuffer(probe.context, flags, 1234, NULL, &code); /* @flags */
        probe_check(code, "clCreateBuffer");
        CHECK(clReleaseMemObject(buffer));
    } else if (probe_is("wait-list")) {
        CHECK(clEnqueueMarkerWithWaitList(probe.queue, probe.fixed ? 0 : 1, NULL, NULL)); /* @wait-list */
    } else {
        cl_uint value;
        cl_device_info name = probe.fixed ? CL_DEVICE_VENDOR_ID : 0x7777;
        cl_int code = clGetDeviceInfo(probe.device, name, sizeof value, &value, NULL); /* @query */
        probe_print("known", code == CL_SUCCESS);
    }
    return probe_end();
}
