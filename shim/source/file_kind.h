/* Tells by its name whether a file may hold kernel source. Safe in a signal handler. */
#ifndef SOURCE_FILE_KIND_H
#define SOURCE_FILE_KIND_H

enum file_kind {
    FILE_OTHER,
    FILE_KERNEL,
    FILE_HOST,            /* source of another language, or a template, which may have kernels in it */
    FILE_COMPILED_MODULE, /* of Python */
};

enum file_kind file_kind_of(const char *path);

#endif
