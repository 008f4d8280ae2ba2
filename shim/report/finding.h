/* A finding as plain data. Printing it is the job of render_text.c and render_json.c.
 * Its pointers are to things that last for ever: literals, interned strings and stacks.
 * Every function here accepts NULL, which is what finding_new gives when out of memory. */
#ifndef REPORT_FINDING_H
#define REPORT_FINDING_H

#include "model/launch.h"
#include "report/rules.h"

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

/* A bad access inside a kernel. */
struct access {
    const char *kind; /* "read", "write" or "atomic"; NULL if the finding has no access */
    const char *file, *source, *argument;
    unsigned line;
    int64_t offset;
    uint64_t bytes, extent, count, work_item[3];
};

enum { MOST_CANDIDATES = 32, MOST_RELATED = 4 };

struct finding {
    enum rule rule;
    enum severity severity;
    enum certainty certainty;
    uint64_t variant; /* tells apart findings of one rule and site that must not be folded together */
    bool counted;     /* report_repeat has already counted this occurrence */
    struct text message;
    struct text details; /* lines, each ended by a NUL */
    struct text next;    /* if empty, the rule's advice */
    const char *device, *phase;
    struct site culprit;
    uint64_t distance; /* commands enqueued between the culprit and the symptom */
    struct symptom symptom;
    struct access access;
    unsigned candidate_count, related_count;
    struct site candidates[MOST_CANDIDATES], related[MOST_RELATED];
};

struct finding *finding_new(enum rule rule, enum severity severity, enum certainty certainty,
                            struct site culprit);
void finding_free(struct finding *finding);

/* Each adds to the message, a line of detail, or the next step. */
void finding_say(struct finding *finding, const char *format, ...) PRINTF_LIKE(2);
void finding_detail(struct finding *finding, const char *format, ...) PRINTF_LIKE(2);
void finding_next(struct finding *finding, const char *format, ...) PRINTF_LIKE(2);
/* A line of detail that ends with the file and line of a stack. */
void finding_detail_at(struct finding *finding, const struct stack *stack, const char *format, ...)
    PRINTF_LIKE(3);

void finding_relate(struct finding *finding, const char *role, struct site site);

/* Adds the sizes and arguments of a launch. */
void finding_describe_launch(struct finding *finding, const struct signature *signature,
                             const struct work *work, const struct argument_note *notes);
/* Adds to the next step the command that captures the culprit launch. */
void finding_offer_capture(struct finding *finding);

/* The site of a launch that is in progress on this thread. */
struct site finding_launch_site(const struct launch *launch);

#endif
