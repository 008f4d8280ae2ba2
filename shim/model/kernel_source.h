/* What the start of a kernel's source says for certain about the memory that the kernel touches. */
#ifndef MODEL_KERNEL_SOURCE_H
#define MODEL_KERNEL_SOURCE_H

#include "model/kernel.h"

/* A bit for each of the first 64 arguments that the kernel indexes before anything that could branch. A clear
 * bit proves nothing: there is no preprocessor or parser here, and whatever is unclear ends the reading. */
uint64_t kernel_source_sure_accesses(const char *source, const struct signature *signature);

/* Fills in kernel->sure_accesses, the first time. */
void kernel_source_read(struct kernel *kernel);

#endif
