/* A buffer or a value that seems made for a smaller type than the kernel takes: how to tell, and what to say.
 */
#ifndef CHECK_MISFIT_H
#define CHECK_MISFIT_H

#include "common/protocol.h"
#include "report/finding.h"

struct misfit {
    const struct signature *signature;
    unsigned index;
    uint64_t extent, size; /* of the buffer, and of an element in the kernel */
    const char *fields;
    struct protocol_host_sizes host_sizes;

    /* Set by the next two functions. */
    enum host_layout layout; /* HOST_LAYOUT_COUNT for a struct with fields of its own */
    uint64_t host_size;
};

/* Whether the buffer has exactly that many elements of another layout. */
bool misfit_holds(struct misfit *misfit, uint64_t count);

struct overrun {
    const struct work *work;
    const struct argument_note *notes;
    uint64_t offset, accesses; /* of the first bad access, and how many its line made */
};

/* Whether the overrun is what another layout would give. */
bool misfit_explains(struct misfit *misfit, const struct overrun *overrun);

/* The whole text of a data-layout finding, and the part of it that an overrun repeats. */
void misfit_describe(struct finding *finding, const struct misfit *misfit);
void misfit_add(struct finding *finding, const struct misfit *misfit);
/* For a value: adds its fields, and what may have led to the size that was given. */
void misfit_add_value(struct finding *finding, const struct protocol_parameter *parameter, uint64_t given);

/* A value as a number of elements. Negative numbers come out as too large, and other sizes as 0. */
uint64_t misfit_count_in(const unsigned char *value, size_t size);

#endif
