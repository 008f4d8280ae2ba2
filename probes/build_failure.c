/* A kernel uses a macro that the build options do not define, and the program never asks for the log. */
#include "probe.h"

static const char source[] = "kernel void amplify(global float *data)\n"
                             "{\n"
                             "    data[0] *= GAIN_FACTOR;\n"
                             "}\n";

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    probe_program(source, probe.fixed ? "-DGAIN_FACTOR=2" : "-DGAIN=2"); /* @culprit */
    return probe_end();
}
