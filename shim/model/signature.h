/* A kernel's name and the declarations of its arguments. Equal signatures are stored once and last for
 * ever, so history can outlive the kernel. */
#ifndef MODEL_SIGNATURE_H
#define MODEL_SIGNATURE_H

#include "common/phrase.h"
#include "driver/driver.h"

enum declared {
    DECLARED_UNKNOWN, /* the driver has no argument information, as for most binaries */
    DECLARED_VALUE,
    DECLARED_GLOBAL,
    DECLARED_CONSTANT,
    DECLARED_LOCAL,
    DECLARED_IMAGE,
    DECLARED_SAMPLER,
    DECLARED_OTHER, /* a pipe or a device queue */
};

struct declaration {
    enum declared kind;
    const char *name, *type; /* NULL if unknown; a pointer's type ends in * */
    unsigned size;           /* of the value, or of what is pointed to; 0 unless it is a built-in type */
    bool read_only;          /* const, constant or read_only */
    bool write_only;
};

struct signature {
    const char *name;
    unsigned count;
    struct declaration at[];
};

const struct signature *signature_read(const struct driver *driver, cl_kernel kernel);

/* Adds "global const float *in", or "argument" if nothing is known. */
void signature_add_declaration(struct strbuf *text, const struct declaration *declaration);
/* The type of a pointer without its *. */
struct phrase signature_element_type(const struct declaration *declared);
/* argument 1 "rays" */
struct phrase signature_label(const struct signature *signature, unsigned index);

/* The size of a built-in scalar or vector type, given by name with or without a *, or 0. */
unsigned signature_type_size(const char *type);

#endif
