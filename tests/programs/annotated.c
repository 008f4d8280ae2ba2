/* Uses the public header. It is both C and C++; the test compiles it, as a user would. */
#include "clblame.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "probe.h"
#ifdef __cplusplus
}
#endif

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    probe_print("active", clblame_active() != 0);
    cl_mem buffer = probe_buffer(64);

    /* The texts must be copied, and a pointer that is no OpenCL object must do no harm. */
    char name[] = "particle positions", phase[] = "second pass";
    clblame_name(buffer, name);
    clblame_phase(phase);
    name[0] = phase[0] = '?';
    clblame_name(name, "no object");
    clblame_name(NULL, NULL);
    probe_print("findings_before", clblame_findings());

    char host[128];
    clGetDeviceInfo(probe.device, 0x7777, sizeof host, host, NULL);
    clEnqueueReadBuffer(probe.queue, buffer, CL_TRUE, 0, sizeof host, host, 0, NULL, NULL);
    probe_print("findings", clblame_findings());
    probe_print("errors", clblame_errors());
    return probe_end();
}
