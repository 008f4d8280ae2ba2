/* What a kernel's source says about the memory that the kernel touches. */
#ifndef MODEL_KERNEL_SOURCE_H
#define MODEL_KERNEL_SOURCE_H

#include "model/kernel.h"

/* A bit for each of the first 64 arguments that the kernel indexes before anything that could branch. A clear
 * bit proves nothing: there is no preprocessor or parser here, and whatever is unclear ends the reading. */
uint64_t kernel_source_sure_accesses(const char *source, const struct signature *signature);

/* What the kernel's body plainly does with each of them, wherever it names it. A macro could do more, so this
 * may withhold a warning but must never give one. */
struct argument_uses {
    uint64_t inputs;  /* it only loads elements, if anything */
    uint64_t atomics; /* it only passes it to atomic functions */
};

struct argument_uses kernel_source_uses(const char *source, const struct signature *signature);

/* Fills in all three in the kernel's shadow, the first time. */
void kernel_source_read(struct kernel *kernel);

#endif
