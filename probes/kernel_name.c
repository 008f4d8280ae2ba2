/* The name of a kernel is mistyped. Old drivers accept it, and refuse the launch. */
#include "probe.h"

static const char source[] = "kernel void sharpen_image(void)\n"
                             "{\n"
                             "}\n"
                             "kernel void smooth_image(void)\n"
                             "{\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl_program program = probe_program(source, NULL);
    cl_kernel kernel = probe_kernel(program, probe.fixed ? "smooth_image" : "smoth_image"); /* @culprit */
    CHECK(clEnqueueTask(probe.queue, kernel, 0, NULL, NULL));                               /* @symptom */
    return probe_end();
}
