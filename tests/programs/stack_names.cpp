/* A failing call in a member of a class template, whose name is mangled. */
extern "C" {
#include "probe.h"
}

namespace solver
{
template <typename Cell> struct Grid {
    bool allocate(size_t cells)
    {
        cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
        return clCreateBuffer(probe.context, flags, cells * sizeof(Cell), nullptr, nullptr); /* @culprit */
    }
};
} // namespace solver

int main(int argc, char **argv)
{
    probe_start(argc, argv, "");
    probe_print("allocated", solver::Grid<float>().allocate(16));
    return probe_end();
}
