/* A checked twin of one program on one device. */
#ifndef INSTRUMENT_TWIN_H
#define INSTRUMENT_TWIN_H

#include "instrument/rewritten_source.h"

struct twin_kernel {
    const char *name, *traits, *parameters; /* see struct protocol_kernel */
    unsigned slots;                         /* for records in its results; a power of two */
    unsigned local_padding;
    bool has_area;
    unsigned shadow_count;
    const struct protocol_shadow *shadows;
    const struct protocol_step *steps; /* NULL if it has none */
    unsigned step_room;                /* the records from there on */
    void *_Atomic proofs;              /* one block, which launch_proof.c fills */
    atomic_uint launches;              /* only the first few are counted */
    atomic_bool has_recorded;
    /* A launch takes it while it sets the arguments, since threads may share a kernel. */
    cl_kernel _Atomic idle;
};

/* Checks that slow every launch down, and that few need. A twin has them only once a launch does. */
enum twin_extra {
    EXTRA_FORBIDDEN_ACCESS = 1, /* a buffer is used against its flags or maps */
    EXTRA_OVERLAPS = 2,         /* races between arguments that share memory */
    EXTRA_FOOTPRINTS = 4,       /* for a context that has got a second queue since the first twin */
    EXTRA_SETS = 8,
};

struct twin {
    atomic_int pins; /* results that are on their way need the descriptions, after the program is gone */
    struct build_target target;
    struct strbuf recipe;       /* until it is built */
    cl_program program;         /* NULL if there is no twin */
    struct strbuf why;          /* and then the reason */
    struct protocol_twin needs; /* those of all its sources together, with no code */
    uint64_t rewrite_time, compile_time;
    unsigned extras; /* enum twin_extra */
    atomic_bool gaps_logged;
    struct twin *source_owner; /* pinned; the twin whose sources it shares, or NULL */
    unsigned source_count, kernel_count;
    struct rewritten_source *sources;
    struct twin_kernel *kernels;
};

/* An empty twin with one pin, or NULL when out of memory. */
struct twin *twin_new(const struct context *context, unsigned device_index);
/* Releases its objects in the driver, and takes that pin away. It may be NULL. */
void twin_discard(struct twin *twin);
void twin_pin(struct twin *twin);
void twin_unpin(struct twin *twin);

/* Counts a launch. A kernel's first few get all the evidence that there is, since it costs little there. */
bool twin_kernel_is_launched_often(struct twin_kernel *kernel);
struct twin_kernel *twin_find_kernel(const struct twin *twin, const char *name);
/* The ids come from the device, so these give NULL for one that is out of range. */
const struct protocol_site *twin_site(const struct twin *twin, uint32_t id);
const struct protocol_object *twin_object(const struct twin *twin, uint32_t id);
/* Rows are numbered within the source of their site. *row is left alone if there is none. */
void twin_row(const struct twin *twin, uint32_t site, uint32_t number, struct protocol_row *row);
/* Says, once, which accesses the rewriter left unchecked. */
void twin_log_gaps(struct twin *twin);

#endif
