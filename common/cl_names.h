/* The names and meanings of OpenCL's constants. */
#ifndef COMMON_CL_NAMES_H
#define COMMON_CL_NAMES_H

#include "common/phrase.h"

#include <CL/cl.h>

struct error_info {
    cl_int code;
    const char *name, *meaning, *advice;
};

extern const struct error_info names_errors[];
extern const size_t names_error_count;

/* NULL for a code that is not in errors.def. */
const struct error_info *names_find_error(cl_int code);

/* "CL_OUT_OF_RESOURCES (-5)" */
struct phrase names_error(cl_int code);
/* "CL_RGBA/CL_UNORM_INT8" */
struct phrase names_format(cl_image_format format);
/* "SIGSEGV" */
struct phrase names_signal(int number);

void names_add_memory_flags(struct strbuf *text, cl_mem_flags flags);
void names_add_map_flags(struct strbuf *text, cl_map_flags flags);

#endif
