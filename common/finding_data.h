/* A finding as plain data. Its pointers are to things that last for ever: literals, interned strings and
 * stacks. */
#ifndef COMMON_FINDING_DATA_H
#define COMMON_FINDING_DATA_H

#include "common/frames.h"
#include "common/rules.h"
#include "common/strbuf.h"

/* A call that the program made. 0 and NULL mean not known. */
struct site {
    const char *call;
    const struct stack *stack;
    const char *kernel;
    uint64_t launch, queue;
    const char *role; /* of a related site: "created", "used" */
};

/* How the fault showed: an error code from a call, or a signal. */
struct symptom {
    struct site site;
    int code, signal;
};

/* A line of a source file. */
struct location {
    const char *file; /* NULL if it was not found */
    unsigned line;
};

/* A bad access inside a kernel. */
struct access {
    const char *kind; /* "read", "write", "atomic" or "barrier"; NULL if the finding has no access */
    const char *file, *source, *argument;
    unsigned line;
    int64_t offset;
    uint64_t bytes, extent, count, work_item[3];
    bool has_pixel; /* it is to an image, and has no offset, bytes or extent */
    int32_t pixel[3];
    struct location location; /* in the user's own file, whose path is absolute */
    const char *macro;
    const struct frames *stack; /* the kernel's functions; a frame whose call is one of several has no line */
    bool stack_has_gap;         /* functions may be missing before the kernel's frame */
};

enum {
    MOST_CANDIDATES = 1000,
    MOST_CANDIDATES_SHOWN = 32, /* in text and SARIF */
    MOST_RELATED = 4,
};

struct finding {
    enum rule rule;
    enum severity severity;
    enum certainty certainty;
    uint64_t variant; /* tells apart findings of one rule and site that must not be folded together */
    bool counted;     /* report_repeat has already counted this occurrence */
    struct strbuf message;
    struct strbuf details; /* lines, each ended by a NUL */
    struct strbuf next;    /* if empty, the rule's advice */
    const char *device, *phase;
    struct site culprit;
    uint64_t distance; /* commands enqueued between the culprit and the symptom */
    struct symptom symptom;
    struct access access, other_access;
    struct location location; /* of a build's first error */
    unsigned candidate_count, related_count;
    struct site *candidates;  /* the oldest; they belong to the finding */
    uint64_t candidate_total; /* with those that are not listed */
    struct site related[MOST_RELATED];
};

/* The site by which a finding is known: its culprit, or else its first candidate, or else its symptom. */
static inline const struct site *finding_main_site(const struct finding *finding)
{
    return finding->culprit.call      ? &finding->culprit
           : finding->candidate_count ? finding->candidates
                                      : &finding->symptom.site;
}

/* The user's file and line if they were found, and else the compiler's, whose file may be "<source>". */
static inline struct location access_place(const struct access *access)
{
    return access->location.file ? access->location : (struct location){access->file, access->line};
}

/* The line of kernel source that a finding is about. It has no file if there is none. */
static inline struct location finding_place(const struct finding *finding)
{
    return finding->location.file ? finding->location : access_place(&finding->access);
}

static inline bool finding_has_symptom(const struct finding *finding)
{
    return finding->symptom.code || finding->symptom.signal;
}

#endif
