/* What the library and a twin agree on: the hidden arguments, and the results in which one launch records
 * its faults. A twin knows sites and objects only by number, so nothing here depends on how it was made.
 * This file is compiled as C for the host, and as OpenCL C at the head of a twin.
 *
 * A twin takes the kernel's own arguments and then:
 *     global char *pool    starts with the sink, where skipped writes to global memory land
 *     global char *mirror  the pool again, or memory of the same layout that the host can see
 *     uint results         where in the pool this launch's results are
 *     uint slots           how many records they hold, and how many footprints
 *     ulong size, lead     for each pointer argument: the bytes in its object, and those before the pointer
 *     ulong traits         one for each CLB_TRAITS_PER_WORD arguments: what the host knows of each
 * Records are claimed and counted in the pool, and filled in in the mirror.
 * Extents travel as arguments because that needs no upload, and GPUs read arguments for free.
 *
 * If the kernel has an area, which is local memory for the passes that keep shadows, there follow:
 *     local char *area     CLB_AREA_HEADER bytes, and then the shadows of local memory if they fit
 *     global char *spill   otherwise: CLB_MOST_SPILLS locks of 4 bytes, and then room for some groups'
 * shadows uint spills          for how many groups; 0 if the shadows are in the area, CLB_NO_SPILL if nowhere
 * and then, for each pass that keeps shadows:
 *     ulong setting        the pass's own, for this launch
 *     global char *cells   for each global or constant pointer argument: its shadow, or NULL,
 *     ulong detail         and a number that is the pass's own */
#ifndef COMMON_DEVICE_ABI_H
#define COMMON_DEVICE_ABI_H

#ifdef __CLB_UNIT
typedef unsigned int clb_u32;
typedef unsigned long clb_u64;
#else
#include <stdint.h>
typedef uint32_t clb_u32;
typedef uint64_t clb_u64;
#endif

/* The first five are clang's numbers for address spaces. */
enum clb_space { CLB_GLOBAL = 1, CLB_LOCAL, CLB_CONSTANT, CLB_PRIVATE, CLB_GENERIC, CLB_SVM };

/* Sites and objects are numbered within a compilation unit. An object's id also has its address space. */
enum {
    CLB_UNIT_SHIFT = 20,
    CLB_INDEX_MASK = (1 << CLB_UNIT_SHIFT) - 1,
    CLB_UNIT_MASK = 0xff,
    CLB_SPACE_SHIFT = 28,
    CLB_SPACE_MASK = 7,
};

/* Ids that stand for no object. */
enum {
    CLB_STORED,  /* the pointer was read from memory: any object whose address was stored will do */
    CLB_FOREIGN, /* it was made from an integer: it may point at something that the twin never saw */
    CLB_UNNAMED, /* its object cannot be measured, so nothing is judged */
    CLB_NULL,
};

/* What an object does not offer to an access. Such an access is recorded, and still made. */
enum clb_trait {
    CLB_NO_READ = 1,
    CLB_NO_WRITE = 2,
    CLB_NO_ALIGNMENTS = 0x3c, /* a bit for each from 2 to 16 that it was not declared with; twice its value */
    CLB_DENIALS = 0x3f,
    CLB_HOLDS_POINTERS = 0x40, /* it is a program-scope variable that does; see runtime/lasting.cl */
};
/* The traits of a sampler. */
enum clb_sampling { CLB_UNCLAMPED = 1, CLB_NORMALIZED = 2, CLB_LINEAR = 4 };
/* The host gives each argument the lowest bits of its traits. */
enum { CLB_TRAIT_BITS = 4, CLB_TRAITS_PER_WORD = 16 };
/* An access that is still made may be common, so counting stops at about this many. Beyond that, a mirror
 * gets the count only when it has doubled. */
enum { CLB_MOST_COUNTED = 1000 };
/* The room by which a twin may move a local argument, to align it. */
enum { CLB_LOCAL_PADDING = 16 };

/* The objects that a work-item can find again by an address. Its kernel's pointer arguments come first. */
enum { CLB_MOST_KNOWN = 24 };

enum { CLB_AREA_HEADER = 96, CLB_MOST_SPILLS = 8192, CLB_NO_SPILL = CLB_MOST_SPILLS + 1 };

/* The room that the shadow of a local object takes. */
#define CLB_SHADOW_BYTES(bytes, shift, cell_bytes) \
    (((((bytes) + (1 << (shift)) - 1) >> (shift)) * (cell_bytes) + 15) / 16 * 16)

/* What a record is about. It is in the top bits of the key. Of two numbers that share a field, the first is
 * in the upper half. */
enum clb_kind {
    CLB_KIND_OUT_OF_BOUNDS,
    CLB_KIND_MISALIGNED,
    CLB_KIND_DENIED,        /* detail[0] has the traits that forbid it */
    CLB_KIND_UNDER_ALIGNED, /* it needs more alignment than its object was declared with */
    CLB_KIND_STRAY,         /* detail[0] has an index that leaves its row, and the row's number plus one */
    CLB_KIND_OUTSIDE_IMAGE, /* detail has x and y, then z and the depth; extent has the width and height */
    /* These four are described in race_abi.h. */
    CLB_KIND_RACE,
    CLB_KIND_SAME_VALUE,
    CLB_KIND_RACE_GAP,
    CLB_KIND_DIVERGENCE,
    /* These two are of a read of unwritten bytes. detail[0] is the site that then used or copied the value,
     * and detail[1] the object that it was stored in. */
    CLB_KIND_UNWRITTEN,
    CLB_KIND_COPIED,
    CLB_KIND_COUNT,
};

enum { CLB_KIND_SHIFT = 28, CLB_SITE_MASK = (1 << CLB_KIND_SHIFT) - 1 };

#define CLB_NEAREST \
    0x80000000u /* in a record's object: the pointer's own is not known, and this is nearest */

/* The first bad access at one site, and how many there were. */
struct clb_record {
    clb_u32 key; /* the kind, and the site plus one; 0 while the slot is free */
    clb_u32 count;
    clb_u32 object;
    clb_u32 misalignment; /* the bytes past an aligned address */
    clb_u64 offset;       /* from the start of the object, in two's complement */
    clb_u64 extent;
    clb_u64 bytes;
    clb_u64 detail[2]; /* the pass's own */
    clb_u64 work_item[3];
};

struct clb_allocation {
    clb_u64 base;
    clb_u64 size;
};

enum clb_use { CLB_READS, CLB_WRITES, CLB_ATOMICS, CLB_USES };
/* An object is cut into at most this many granules, whose size is a power of two. */
enum { CLB_GRANULES = 32768 };
/* `slots` has the number of footprints from this bit on. */
enum { CLB_FOOTPRINTS_SHIFT = 24 };

/* The offset of the byte that is sampled in a granule of 1 << shift bytes. Its place varies from one granule
 * to the next, so that no column of an array is always passed over. */
#define CLB_SAMPLE(granule, shift) \
    (((granule) << (shift)) + ((clb_u32)((granule)*2654435761u) >> 15 >> (17 - (shift))))

/* The bytes of one object that a launch touched in one way. */
struct clb_marks {
    clb_u32 first_inverted, end; /* 0 if there are none */
    clb_u32 narrowest_inverted;  /* the size of its smallest access */
    clb_u32 inexact;             /* an access may have left out bytes, so those three are only bounds */
    clb_u32 touched[CLB_GRANULES / 32]; /* a bit for each granule: some byte of it may have been */
    clb_u32 starts[CLB_GRANULES / 32];  /* its first byte was */
    clb_u32 samples[CLB_GRANULES / 32]; /* its sampled byte was */
};

struct clb_footprint {
    clb_u32 key; /* the object's id without its address space, plus one; 0 while it is free */
    clb_u32 padding;
    struct clb_marks uses[CLB_USES];
};

/* Followed by the records, and then by a list that the host may fill: an allocation whose size is the length
 * of the list, and the context's SVM allocations in order of address. A launch with an empty list may have
 * footprints instead, after the room of one more record. */
struct clb_results {
    clb_u32 lost;     /* bad accesses for which no slot was free */
    clb_u32 unjudged; /* a site, plus one, whose pointer could not be tied to an object */
    clb_u32 unmarked; /* an access is missing from the footprints */
    clb_u32 zero;     /* which no compiler can fold */
};

#endif
