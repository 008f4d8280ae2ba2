/* What run_kernels passes to each kernel. The compiler cannot know that zero is 0. */
#pragma once

#define ARGUMENTS \
    global int *out, global int *work, global const int *in, constant int *table, local int *scratch, int zero

/* In ints. in[i] is 3 * i, work[i] is 5 * i and table[i] is 7 * i. */
#define OUT_COUNT 64
#define COUNT 250
#define TABLE_COUNT 50
#define SCRATCH_COUNT 48
