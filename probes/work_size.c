/* The sizes of a launch break a rule that holds for every kernel.
 *
 * total:     each side of the group is allowed, but not their product.
 * dimension: the group is too long in its third dimension.
 * uneven:    the global size is not a multiple of the group size.
 * required:  the group differs from the kernel's reqd_work_group_size.
 * offset:    offset plus global size does not fit a size_t. */
#include "probe.h"

#include <stdint.h>

static const char source[] = "kernel void any_group(void)\n"
                             "{\n"
                             "}\n"
                             "kernel __attribute__((reqd_work_group_size(48, 1, 1))) void exact_group(void)\n"
                             "{\n"
                             "}\n";

struct range {
    size_t offset[3], global[3], local[3];
};

static struct range spoil(struct range range)
{
    size_t longest[3];
    CHECK(clGetDeviceInfo(probe.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest, longest, NULL));
    if (probe_is("total")) {
        size_t limit = probe_limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
        range = (struct range){.global = {limit / 2, 4, 1}, .local = {limit / 2, 4, 1}};
        probe_print("limit", limit);
        probe_print("size", 2 * limit);
    } else if (probe_is("dimension")) {
        range = (struct range){.global = {1, 1, 2 * longest[2]}, .local = {1, 1, 2 * longest[2]}};
        probe_print("limit", longest[2]);
        probe_print("size", 2 * longest[2]);
    } else if (probe_is("uneven")) {
        range.global[0] = 1000;
        probe_print("global", range.global[0]);
        probe_print("local", range.local[0]);
    } else if (probe_is("required")) {
        probe_print("required", range.local[0]);
        range.local[0] = 96;
        probe_print("local", range.local[0]);
    } else {
        range.offset[0] = SIZE_MAX - 100;
        probe_print("offset", range.offset[0]);
    }
    return range;
}

int main(int argc, char **argv)
{
    probe_start(argc, argv, "total dimension uneven required offset");
    cl_program program = probe_program(source, NULL);
    cl_kernel kernel = probe_kernel(program, probe_is("required") ? "exact_group" : "any_group");
    struct range range = {.global = {960, 1, 1}, .local = {48, 1, 1}};
    if (!probe.fixed)
        range = spoil(range);
    const size_t *offset = range.offset, *global = range.global, *local = range.local;
    CHECK(clEnqueueNDRangeKernel(probe.queue, kernel, 3, offset, global, local, 0, 0, 0)); /* @culprit */
    return probe_end();
}
