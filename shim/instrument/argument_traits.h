/* What the host tells a twin about each argument besides its extent: the accesses that a memory object's
 * flags and maps forbid (enum clb_trait), and how a sampler treats coordinates (enum clb_sampling). */
#ifndef INSTRUMENT_ARGUMENT_TRAITS_H
#define INSTRUMENT_ARGUMENT_TRAITS_H

#include "model/launch.h"

/* It points to nothing that can be freed. */
struct argument_traits {
    unsigned bits;
    unsigned from_flags; /* those of the bits that are not due to the map */
    const char *created_by;
    const char *mapped_by; /* NULL if it is not mapped */
    const struct stack *mapped_at;
    int64_t map_start, map_end; /* counted from the start of the argument's object */
};

/* Whether an argument has one of the traits that matter to the kernel; see struct protocol_kernel. */
bool argument_traits_may_forbid(const struct launch *launch, const char *digits);
/* Fills in one for each argument. */
void argument_traits_take(const struct launch *launch, struct argument_traits *traits);
/* The hidden argument that has the bits of these from `first` on. */
cl_ulong argument_traits_word(const struct argument_traits *traits, unsigned first, unsigned count);

#endif
