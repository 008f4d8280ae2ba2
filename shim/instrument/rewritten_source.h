/* One rewritten source: the rewriter's reply, and its records as arrays. */
#ifndef INSTRUMENT_REWRITTEN_SOURCE_H
#define INSTRUMENT_REWRITTEN_SOURCE_H

#include "common/protocol.h"
#include "instrument/private_build.h"

struct rewritten_source {
    struct strbuf original, reply, options;
    struct protocol_twin twin;
    struct protocol_site *sites;
    struct protocol_object *objects;
    struct protocol_kernel *kernels;
    struct protocol_shadow *shadows; /* those of one kernel follow each other */
    struct protocol_step *steps;     /* likewise */
    unsigned site_count, object_count, kernel_count, shadow_count, step_count;
};

/* Gets the reply, which may be a refusal, for the source whose item is at `at` in the recipe. */
bool rewritten_source_ask(struct strbuf *reply, const struct build_target *target,
                          const struct strbuf *recipe, size_t at, unsigned checks, struct strbuf *why);
/* Rewrites that source. False, with the reason in `why`, if the program has no twin. The struct must be freed
 * either way. */
bool rewritten_source_make(struct rewritten_source *rewritten, const struct build_target *target,
                           const struct strbuf *recipe, size_t at, struct strbuf *why);
void rewritten_source_free(struct rewritten_source *rewritten);

#endif
