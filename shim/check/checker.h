/* How checks raise findings. A check is a function of plain data, and runs up to twice for a call.
 * Before the call is forwarded, what it raises is filed at once. If the call then fails, the check runs
 * again, and the finding that best explains the error is kept, to be filed with the symptom. It also runs
 * again after a success, if it had a violation that waits for the driver's answer. */
#ifndef CHECK_CHECKER_H
#define CHECK_CHECKER_H

#include "common/phrase.h"
#include "report/report.h"

enum violation_flags {
    ONLY_IF_REFUSED = 1, /* a guess, worth saying only when the driver has refused the call */
    EXHAUSTS = 2,        /* drivers may answer with a lack of resources instead of its own code */
    MAY_CRASH = 4,       /* it would explain a crash in this call, or in its command */
    UNSURE = 8,          /* likely, not proven */
    ONCE_ANSWERED =
        16, /* a limit that is the driver's to enforce: a warning at most if it accepts the call */
};

enum checker_pass {
    PASS_WHOLE,
    PASS_BEFORE_ANSWER, /* leaves out what is ONCE_ANSWERED */
    PASS_AFTER_SUCCESS, /* raises only that */
};

struct violation {
    enum rule rule;
    enum severity severity;
    cl_int code; /* the error that the specification gives for it, or 0 */
    unsigned flags;
    struct site culprit; /* if empty, the call being checked */
    uint64_t variant;
};

struct checker {
    const char *call;
    struct here *here;
    const struct limits *limits; /* of the device being checked against, if there is one */
    cl_int failure;              /* 0 unless the call has failed */
    enum checker_pass pass;

    bool awaits_answer; /* PASS_BEFORE_ANSWER has left something out */
    struct finding *open;
    bool open_may_crash;
    struct filed *suspect; /* the finding that would explain a crash */
    struct finding *best;  /* after a failure; the caller takes it */
    int best_rank;
};

/* Returns a finding to fill in, or NULL if there is no need: a repeat, or no match for the failure. */
struct finding *checker_raise(struct checker *checker, struct violation violation);
void checker_finish(struct checker *checker);

/* Loops with list->limits set to a device's, then to each from CLBLAME_LIMITS. */
#define EACH_LIMITS(checker, own) \
    for ((checker)->limits = (own); (checker)->limits; (checker)->limits = checker_next_limits(checker))

static inline const struct limits *checker_next_limits(const struct checker *checker)
{
    const struct limits *next = checker->limits->from_file ? checker->limits + 1 : limits_from_file.at;
    return !checker->failure && next < limits_from_file.at + limits_from_file.count ? next : NULL;
}

/* The name of the device in list->limits, for a message. */
struct phrase checker_device(const struct checker *checker);

/* The call being checked. */
struct site checker_site(struct checker *checker);
/* The call that set an argument of a launch. */
struct site checker_argument_site(const struct launch *launch, unsigned index);
/* The call that created the object of such an argument. */
struct site checker_creation_site(const struct launch *launch, unsigned index);
/* The call that built a launch's kernel. */
struct site checker_build_site(const struct launch *launch);

/* Sums and products of the program's numbers stop at the largest value instead of wrapping. */
static inline uint64_t capped_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t capped_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t checker_work_items(const struct work *work)
{
    uint64_t items = 1;
    for (unsigned i = 0; work->has_global && i < work->dimensions; i++)
        items = capped_multiply(items, work->global[i]);
    return items;
}

#endif
