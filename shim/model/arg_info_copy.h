/* NVIDIA's compiler cannot give argument information for a program that has a kernel without parameters
 * (docs/drivers.md). The information then comes from a private copy, in which each such kernel has one. */
#ifndef MODEL_ARG_INFO_COPY_H
#define MODEL_ARG_INFO_COPY_H

#include "model/program.h"
#include "model/signature.h"

#define ARGUMENT_INFO_OPTION "-cl-kernel-arg-info"

/* Adds the source with a parameter for each kernel that plainly has none. */
void arg_info_copy_patch_source(struct strbuf *patched, const char *source);

/* The signature with its declarations filled in, or `bare` if the copy cannot tell. */
const struct signature *arg_info_copy_describe(struct program *program, const struct signature *bare);

#endif
