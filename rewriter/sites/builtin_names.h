/* The names of OpenCL C's built-in functions, which a program may give to functions of its own. They are
 * looked up in clang's header. */
#ifndef REWRITER_SITES_BUILTIN_NAMES_H
#define REWRITER_SITES_BUILTIN_NAMES_H

#include <stdbool.h>

#define BUILTIN_NAMES_HEADER CLANG_RESOURCE_FOLDER "/include/opencl-c.h"

bool builtin_names_has(const char *name);

#endif
