/* One launch of a twin, from its enqueue until its ledger has been read. */
#ifndef INSTRUMENT_RUN_H
#define INSTRUMENT_RUN_H

#include "common/device_abi.h"
#include "instrument/slab.h"
#include "instrument/twin.h"
#include "report/finding.h"

/* An SVM allocation that was live at the launch. */
struct run_allocation {
    struct clb_allocation range;
    uint64_t number;
    const char *name;
    const struct stack *created;
};

struct run {
    struct twin *twin; /* pinned */
    struct slab_room room;
    unsigned slots;
    cl_event launched, fetched;
    bool in_order;
    int process;
    struct run *next;

    struct site site;
    const struct signature *signature;
    struct work work;
    unsigned allocation_count;
    struct run_allocation *allocations; /* in order of address */
    struct argument_note notes[];
};

/* Takes the run, whose twin has been enqueued, and has its ledger fetched behind it. */
void results_await(struct run *run, cl_command_queue queue);
/* Like bounds_collect, but looks only at the oldest runs, and never waits. */
void results_collect_oldest(void);
void results_free(struct run *run);

/* Files a finding for each faulty line. */
void describe_ledger(const struct run *run, struct clb_ledger *ledger);

static inline size_t run_ledger_bytes(const struct run *run)
{
    return sizeof(struct clb_ledger) + run->slots * sizeof(struct clb_record);
}

#endif
