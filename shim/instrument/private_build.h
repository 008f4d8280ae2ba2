/* One device of one context, and private programs built for it. */
#ifndef INSTRUMENT_PRIVATE_BUILD_H
#define INSTRUMENT_PRIVATE_BUILD_H

#include "model/context.h"

struct build_target {
    const struct driver *driver;
    cl_context context;
    cl_device_id handle;
    const struct device *device;
    bool is_concurrent; /* its context, so that footprints may be asked for */
};

/* Builds, or with `to_link` compiles. NULL on failure, with the compiler's first error added to `error`. */
cl_program private_build_compile(const struct build_target *target, const struct strbuf *source,
                                 const char *build_options, bool to_link, struct strbuf *error);
cl_program private_build_link(const struct build_target *target, const cl_program *parts, unsigned count,
                              const char *link_options, struct strbuf *error);

#endif
