#include "source/file_kind.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static bool is_among(const char *suffix, const char *const *suffixes)
{
    while (*suffixes && strcasecmp(suffix, *suffixes) != 0)
        suffixes++;
    return *suffixes;
}

enum file_kind file_kind_of(const char *path)
{
    static const char *const kernel[] = {"cl", "clh", "clc", "clcpp", "ocl", "opencl", "kernel", NULL};
    static const char *const host[] = {"c",   "cc",  "cpp",  "cxx", "h",    "hh",  "hpp", "hxx",
                                       "inc", "inl", "cu",   "cuh", "py",   "pyx", "rs",  "in",
                                       "txt", "j2",  "mako", "tpl", "tmpl", NULL};
    const char *dot = strrchr(path, '.');
    if (!dot)
        return FILE_OTHER;
    if (is_among(dot + 1, kernel))
        return FILE_KERNEL;
    if (is_among(dot + 1, host))
        return FILE_HOST;
    return strcmp(dot, ".pyc") == 0 ? FILE_COMPILED_MODULE : FILE_OTHER;
}
