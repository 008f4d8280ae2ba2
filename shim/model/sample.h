/* Guesses from a few words of host memory whether it holds numbers that would make no sense as floats. */
#ifndef MODEL_SAMPLE_H
#define MODEL_SAMPLE_H

#include <stdint.h>

enum sample_kind {
    SAMPLE_ANYTHING,
    SAMPLE_INTEGERS,      /* small ones, of 32 or 64 bits */
    SAMPLE_DOUBLES,       /* as floats, every other one would be of any magnitude */
    SAMPLE_ROUND_DOUBLES, /* every other one would be 0, as it is in some arrays of complex numbers too */
};

struct sample {
    enum sample_kind kind;
    double example;
};

struct sample sample_take(const void *host, uint64_t size);

#endif
