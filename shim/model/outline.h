/* What a kernel's source says of its parameters and private arrays. Each kernel that is launched gets a quick
 * survey. The details come from the rewriter, and only when a check has a suspicion that they would settle.
 */
#ifndef MODEL_OUTLINE_H
#define MODEL_OUTLINE_H

#include "common/frames.h"
#include "common/protocol.h"
#include "model/signature.h"

#include <stdatomic.h>

/* What can be wrong with the argument for a parameter. */
enum concern { CONCERN_NONE, CONCERN_VALUE, CONCERN_ELEMENTS };

struct outline_parameter {
    unsigned char concern;
    unsigned char lane_bytes, lanes; /* of a built-in type */
    bool is_float, is_unsigned;
    bool is_struct;
    unsigned size, host_size; /* of a built-in type, and the smaller one that hosts mistake it for, or 0 */

    /* What its earlier values were. */
    atomic_bool has_arbitrary_bits;
    const struct stack *_Atomic plausible_from;
};

/* The strings are in a reply that the same program keeps. */
struct outline_details {
    struct protocol_outline kernel;
    struct protocol_parameter at[];
};

/* It belongs to the program, and is shared by the kernels of one name on one device. */
struct outline {
    const struct signature *signature;
    unsigned device_index;
    uint64_t largest_array; /* a guess, for the whole program */
    struct outline_details *_Atomic details;
    atomic_bool was_asked; /* the rewriter has answered, or cannot */
    struct strbuf reply;
    struct outline *next;
    struct outline_parameter at[];
};

/* `text` is as for source_survey.h. NULL when out of memory. */
struct outline *outline_new(const struct signature *signature, unsigned device_index,
                            const struct strbuf *text);
/* Finds the kernel in a reply of the rewriter, which has to last as long as the outline. */
bool outline_read_details(struct outline *outline, const struct strbuf *reply);
void outline_free_list(struct outline *first);

#endif
