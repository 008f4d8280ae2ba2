/* One rewritten source: the rewriter's reply, and an index into it. */
#ifndef INSTRUMENT_REWRITTEN_SOURCE_H
#define INSTRUMENT_REWRITTEN_SOURCE_H

#include "instrument/private_build.h"
#include "model/program.h"

struct unit_needs {
    size_t global_sink, local_sink; /* the largest writes that may have to be turned aside */
    bool lookup;                    /* some pointer is judged against the list of known objects */
    bool open;                      /* and may rightly point elsewhere */
    bool stateful;                  /* it has variables that outlive a launch */
};

struct rewritten_source {
    struct strbuf reply, options;
    const char *twin;
    struct unit_needs needs;
    struct unit_index {
        unsigned count;
        const char **at;
    } sites, objects, kernels;
};

struct unit_site {
    unsigned alignment, line;
    const char *kind, *file, *source, *macro, *guard; /* interned */
};

struct unit_object {
    int argument; /* -1 for a variable */
    unsigned line;
    uint64_t element_size;           /* 0 if it has no elements */
    const char *space, *file, *name; /* interned */
};

/* `is_alone` says that no other source is linked with this one.
 * False, with the reason in `why`, if the program has no twin. The unit must be freed either way. */
bool rewritten_source_make(struct rewritten_source *rewritten, const struct build_target *target,
                           const struct program *program, bool is_alone, struct strbuf *why);
void rewritten_source_free(struct rewritten_source *rewritten);

/* The numbers come from the device, so these check them. */
bool unit_site(const struct rewritten_source *rewritten, unsigned index, struct unit_site *site);
bool unit_object(const struct rewritten_source *rewritten, unsigned index, struct unit_object *object);

#endif
