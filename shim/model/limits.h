/* What a device allows, as plain data: from its driver, or from a file of clinfo --raw output. */
#ifndef MODEL_LIMITS_H
#define MODEL_LIMITS_H

#include "common/text_file.h"

enum support { SUPPORT_UNKNOWN, SUPPORT_NO, SUPPORT_YES };

/* A number that is 0 is not known, and is not checked. */
struct limits {
    const char *name;
    bool from_file;
    unsigned version; /* 120 for OpenCL 1.2 */
    enum support images, non_uniform;
    uint64_t work_items[3];
#define LIMIT(field, query, type) uint64_t field;
#include "model/limits.def"
#undef LIMIT
};

enum { LIMITS_MOST_DEVICES = 16 };

struct limits_list {
    unsigned count;
    struct limits at[LIMITS_MOST_DEVICES];
};

/* The devices of CLBLAME_LIMITS. */
extern struct limits_list limits_from_file;

/* Reads the devices whose name contains `only` (NULL for all). Each problem adds a line to complaints,
 * ended by a NUL, that starts with `source`. */
void limits_parse(struct text_file *lines, const char *source, const char *only, struct limits_list *list,
                  struct strbuf *complaints);

/* Takes the version from a CL_DEVICE_VERSION string, and what follows from it. */
void limits_set_version(struct limits *limits, const char *version);

#endif
