/* Builds findings. Every function here accepts NULL, which is what finding_new gives when out of memory. */
#ifndef REPORT_FINDING_H
#define REPORT_FINDING_H

#include "common/finding_data.h"
#include "model/launch.h"

struct finding *finding_new(enum rule rule, enum severity severity, enum certainty certainty,
                            struct site culprit);
struct finding *finding_copy(const struct finding *finding);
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
/* Adds a lead, if an argument's last upload was short. Returns whether it was. */
bool finding_add_short_upload(struct finding *finding, struct phrase label, const struct argument_note *note);
/* Adds to the next step the command that captures the culprit launch. */
void finding_offer_capture(struct finding *finding);

/* The site of a launch that is in progress on this thread. */
struct site finding_launch_site(const struct launch *launch);

#endif
