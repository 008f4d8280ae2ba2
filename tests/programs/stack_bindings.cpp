/* A failing call made through the C++ bindings. */
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

extern "C" {
#include "probe.h"
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    cl::Context context(probe.context, true);
    cl::Buffer buffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64); /* @culprit */
    return probe_end();
}
