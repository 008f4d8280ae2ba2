/* What the captured programs share. Each variant launches a kernel that works its inputs into the first
 * argument, which is buffer 1, and writes that to expected.bin. A faithful replay gives the same bytes. */
#ifndef STAGE_H
#define STAGE_H

#include "probe.h"

enum { STAGE_ITEMS = 64, STAGE_BYTES = STAGE_ITEMS * sizeof(cl_int) };

struct stage_variant {
    const char *name;
    void (*run)(void);
};

/* The variants end with an empty one. */
int stage_main(int argc, char **argv, const struct stage_variant *variants);

/* Kernel "work" of the program, with its first argument set. */
cl_kernel stage_kernel_of(cl_program program);
cl_kernel stage_kernel(const char *source);
void stage_set_memory(cl_kernel kernel, cl_uint index, cl_mem memory);
void stage_launch(cl_command_queue queue, cl_kernel kernel, cl_event wait);

/* Page-aligned bytes that differ from place to place and from call to call. They are never freed. */
void *stage_pattern(size_t size);
cl_mem stage_input(cl_mem_flags flags, size_t size);

#endif
