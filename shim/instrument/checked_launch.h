/* One launch of a twin, from its enqueue until its results have been read. */
#ifndef INSTRUMENT_CHECKED_LAUNCH_H
#define INSTRUMENT_CHECKED_LAUNCH_H

#include "common/device_abi.h"
#include "instrument/argument_traits.h"
#include "instrument/buffer_contents.h"
#include "instrument/result_pool.h"
#include "instrument/scratch.h"
#include "instrument/twin.h"
#include "model/footprint.h"
#include "report/finding.h"

/* An SVM allocation that was live at the launch. */
struct svm_allocation {
    struct clb_allocation range;
    uint64_t number;
    const char *name;
    const struct stack *created;
};

/* The bytes of a pointer argument, within the memory that it shares with others. */
struct shared_argument {
    unsigned group; /* the same for those that overlap */
    unsigned uses;  /* CLB_MAY_READ and so on */
    uint64_t start, size;
};

struct checked_launch {
    struct twin *twin; /* pinned */
    struct twin_kernel *kernel;
    struct result_space space;
    struct scratch *scratch[SCRATCH_PURPOSES];
    unsigned slots, footprint_count;
    struct footprint *footprint; /* to be filled in, or NULL */
    cl_event launched, fetched;
    bool in_order;
    bool is_mirrored; /* the twin writes its records to space.host itself, and nothing fetches them */
    int process;
    struct checked_launch *next;

    struct site site;
    const struct stack *program_created;
    const struct signature *signature;
    struct work work;
    struct writers *writers; /* NULL, or one for each argument */
    unsigned allocation_count;
    struct svm_allocation *allocations; /* in order of address */
    struct shared_argument *shared;     /* one for each argument, if some overlap and races are looked for */
    struct argument_traits *traits;     /* one for each argument, in this block behind the notes */
    struct argument_note notes[];
};

/* Does not give back its space in the pool. */
void checked_launch_free(struct checked_launch *checked);
/* Unless `is_sound`, the launch has failed, and their contents are not known. */
void checked_launch_give_back_scratch(struct checked_launch *checked, bool is_sound);

static inline enum clb_kind checked_launch_record_kind(const struct clb_record *record)
{
    return record->key >> CLB_KIND_SHIFT;
}

/* NULL for a free slot. */
static inline const struct protocol_site *checked_launch_record_site(const struct checked_launch *checked,
                                                                     const struct clb_record *record)
{
    return record->key ? twin_site(checked->twin, (record->key & CLB_SITE_MASK) - 1) : NULL;
}

static inline size_t checked_launch_result_bytes(const struct checked_launch *checked)
{
    /* Footprints lie between two spare records, so the last word is none of theirs. */
    size_t records = checked->slots + (checked->footprint_count ? 2 : 0);
    return sizeof(struct clb_results) + records * sizeof(struct clb_record) +
           checked->footprint_count * sizeof(struct clb_footprint);
}

#endif
