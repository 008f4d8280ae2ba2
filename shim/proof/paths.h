/* What is known at one point of a kernel, of all the work-items that get there. */
#ifndef PROOF_PATHS_H
#define PROOF_PATHS_H

#include "proof/question.h"
#include "proof/values.h"

struct path {
    bool is_reached;
    bool is_partial; /* perhaps by only a part of a group */
    bool is_exact;   /* by each work-item for which the facts hold */
    unsigned facts;
    uint64_t phases;  /* a bit for each barrier that may have been the last */
    uint64_t written; /* a bit for each private or local object that is written throughout */
    uint64_t filled;  /* likewise, but only once the group has passed a barrier */
    uint16_t variables[STEPS_MOST_VARIABLES]; /* positions in prover.values plus one, or 0 for no value */
};

/* The symbols of a work-item's ids, for each dimension. */
enum { SYMBOL_LOCAL_ID = 0, SYMBOL_GROUP_ID = 3, ID_SYMBOLS = 6 };

/* One proof. */
struct prover {
    const struct proof_launch *launch;
    struct proof_bytes *fills;
    struct algebra algebra;
    struct form ids[ID_SYMBOLS]; /* if the driver chooses the groups, each work-item counts as one */
    struct strbuf values, accesses;
    const struct protocol_step *objects[STEPS_MOST_OBJECTS];
    uint64_t most_effort;
    bool has_failed;
};

/* Also notes a lack of memory or time. */
bool prover_has_failed(struct prover *prover);

struct value path_read(struct prover *prover, const struct path *path, size_t variable);
/* Gives the value as it is kept. */
struct value path_assign(struct prover *prover, struct path *path, size_t variable, struct value value);
/* Leaves in `path` the case that the value is at most 0, and joins the other case to `otherwise`. */
void path_split(struct prover *prover, struct path *path, const struct value *value, struct path *otherwise);
void path_join(struct prover *prover, struct path *into, const struct path *other);
/* Work-items that leave a loop or a function at different times take different values with them. */
void path_mark_varying(struct prover *prover, struct path *path, const struct path *before);
/* For where all that were at `before` are together again. */
void path_rejoin(struct path *path, const struct path *before);

#endif
