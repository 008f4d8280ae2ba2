/* What the library and a twin agree on for CLBLAME_RACES, beyond device_abi.h. It too is compiled both as C
 * and as OpenCL C.
 *
 * The shadow of a granule is two cells of 64 bits, or one if the kernel only stores to the object. A cell
 * describes one access. From its top bit down, it has
 *     a stamp    the launch, the group, the group's count of barriers, and the work-item's place in the group
 *     a tag      the site, see CLB_RACE_TAG
 *     a digest   of the value that was stored
 *     an action
 * Stamps grow from launch to launch, so the cells of earlier launches need not be cleared. */
#ifndef COMMON_RACE_ABI_H
#define COMMON_RACE_ABI_H

#ifndef __CLB_UNIT
#include "common/device_abi.h"
#endif

/* Two conflict if either is CLB_UPDATE or later, or one is CLB_ATOMIC and the other a read that is not. */
enum clb_action {
    CLB_LOAD,
    CLB_COPY_FROM,
    CLB_ATOMIC_LOAD, /* or a compare-and-swap that fails */
    CLB_ATOMIC,
    CLB_UPDATE, /* a write whose value is not known */
    CLB_COPY_TO,
    CLB_STORE,
    CLB_SAME_STORE, /* others have stored that value too */
};

enum {
    CLB_ACTION_MASK = 7,
    CLB_DIGEST_SHIFT = 3,
    CLB_DIGEST_MASK = 127,
    CLB_TAG_SHIFT = 10,
    CLB_TAG_MASK = (1 << 14) - 1,
    CLB_STAMP_SHIFT = 24,
    CLB_STAMP_BITS = 64 - CLB_STAMP_SHIFT,
};

#define CLB_RACE_TAG(unit, index) (((unit)*4099 + (index)) & CLB_TAG_MASK)

/* The flags of a struct protocol_shadow: what the kernel may do with the object, and whether it counts
 * barriers. */
enum { CLB_MAY_READ = 1, CLB_MAY_WRITE = 2, CLB_MAY_USE_ATOMICS = 4, CLB_MAY_SYNCHRONIZE = 8 };

#define CLB_MAY_RACE(uses) ((uses)&CLB_MAY_WRITE || ((uses)&CLB_MAY_READ && (uses)&CLB_MAY_USE_ATOMICS))

/* A launch's setting is its lowest stamp, in the place that it has in a cell, with these. */
enum {
    CLB_COUNT_BITS_MASK = 31, /* the width of the count of barriers */
    CLB_HAS_ALIASES = 32,     /* an argument that cannot race by itself shares its memory with another */
};

/* A buffer's detail has the position of its first cell, and below it the granule's logarithm. */
enum { CLB_GRANULE_MASK = 7, CLB_ONE_CELL = 8, CLB_FIRST_CELL_SHIFT = 8 };

/* In a record, detail[1] has the three sizes of a group, and then the width of the count of barriers. For a
 * race, detail[0] is the other access's cell without the launch's stamp, and `misalignment` has the action,
 * these flags, and the last barrier. */
enum { CLB_SIZE_BITS = 16 };
enum {
    CLB_OF_OTHER_GROUP = 8,
    CLB_ACROSS_BARRIER = 16, /* one lies between the two, without the fence that it would take */
    CLB_OF_LOCAL = 32,
    CLB_AFTER_ATOMIC = 64, /* the group has used the result of an atomic function */
    CLB_BEFORE_WAIT = 128, /* the other is a copy that this work-item has not waited for */
    CLB_BARRIER_TAG_SHIFT = 16,
};

/* The `misalignment` of a record of the kind CLB_KIND_RACE_GAP. */
enum clb_race_gap {
    CLB_GAP_NO_SHADOW,
    CLB_GAP_ATOMICS,
    CLB_GAP_SUB_GROUP,
    CLB_GAP_UNKNOWN_BARRIER,
    CLB_GAP_MANY_BARRIERS,
    CLB_GAP_MANY_COPIES,
    CLB_GAP_LANE,
    CLB_GAP_CONTROL_FLOW,
    CLB_GAP_COUNT,
};

/* The `misalignment` of a record of the kind CLB_KIND_DIVERGENCE. detail[0] is the other work-item's place,
 * and `object` the site where the two parted. */
enum clb_divergence { CLB_SKIPPED, CLB_OTHER_ARGUMENTS, CLB_NEVER_AWAITED };

#endif
