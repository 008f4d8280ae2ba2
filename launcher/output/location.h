/* The places of a finding as SARIF's location objects. */
#ifndef OUTPUT_LOCATION_H
#define OUTPUT_LOCATION_H

#include "common/finding_data.h"
#include "common/frames.h"

#define LOCATION_ROOT_ID "SRCROOT"

/* What paths are judged against. */
struct folders {
    const char *root;    /* tidy and absolute: files under it get relative URIs */
    const char *started; /* where the process started, or NULL */
};

/* Adds the key "uri" for a path: a file URI if it is absolute. */
void location_add_uri(struct strbuf *out, const char *path);

/* Each adds members to a location object that is open. */
void location_add_frame(struct strbuf *out, const struct folders *folders, const struct frame *frame);
/* False, adding nothing, unless the kernel's line is in a file. Most kernels reach OpenCL as a string. */
bool location_add_access(struct strbuf *out, const struct folders *folders, const struct access *access);

/* The frame of a stack that a finding should show on: by preference, one under the root. May be NULL. */
const struct frame *location_choose(const struct folders *folders, const struct stack *stack);

#endif
