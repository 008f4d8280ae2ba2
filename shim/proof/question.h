/* The numbers of one launch that a proof goes by. */
#ifndef PROOF_QUESTION_H
#define PROOF_QUESTION_H

#include <stdint.h>

struct proof_bytes {
    uint64_t start, end;
};

/* These two have no padding, so that launches can be compared with memcmp. */
struct proof_argument {
    uint64_t bytes;     /* of the value, or of the memory from the pointer on */
    uint64_t value;     /* the bits of an integer */
    uint64_t alignment; /* of a global pointer */
    uint64_t storage;   /* the first argument that lies in the same buffer */
    uint64_t start;     /* in that buffer */
    struct proof_bytes written;
};

struct proof_launch {
    uint64_t checks; /* enum protocol_check */
    uint64_t global[3], offset[3];
    uint64_t local[3]; /* 0 if the driver chooses */
    uint64_t argument_count;
    struct proof_argument arguments[];
};

#endif
