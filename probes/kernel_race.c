/* Two threads share one kernel object, and one launches it with the other's argument. The unlucky order
 * is forced here; the corrected mode gives each thread its own kernel. */
#include "probe.h"

static void *set_other_factor(void *kernel)
{
    float factor = 3;
    CHECK(clSetKernelArg(kernel, 1, sizeof factor, &factor)); /* @culprit */
    return NULL;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_kernel kernel = probe_stock_kernel("scale");
    cl_kernel other = probe.fixed ? probe_stock_kernel("scale") : kernel;
    cl_mem data = probe_buffer(64);
    float factor = 2;
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clSetKernelArg(kernel, 1, sizeof factor, &factor));

    pthread_t thread = probe_thread(set_other_factor, other);
    pthread_join(thread, NULL);
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));
    return probe_end();
}
