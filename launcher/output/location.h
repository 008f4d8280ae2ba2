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

/* Whether the frame has a source file or a module. */
bool location_has_file(const struct frame *frame);

/* Each adds members to a location object that is open. */
void location_add_frame(struct strbuf *out, const struct folders *folders, const struct frame *frame);
/* False, adding nothing, unless the kernel's line is in a file under the root. */
bool location_add_access(struct strbuf *out, const struct folders *folders, const struct access *access);
/* For a finding with no place under the root: the first line of the script, if that is there, or of some file
 * at the top. The script may be NULL. */
void location_add_stand_in(struct strbuf *out, const struct folders *folders, const char *script);

/* The innermost frame of the program's own that is under the root, or NULL. */
const struct frame *location_in_tree(const struct folders *folders, const struct stack *stack);
/* The frame of a stack that a finding should show on: by preference, one under the root. May be NULL. */
const struct frame *location_choose(const struct folders *folders, const struct stack *stack);

#endif
