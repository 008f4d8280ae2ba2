/* Compiled apart from linked_main.cl. Tagged like faulty.cl. */
#include "linked.h"

global int *row(global int *matrix, int index)
{
    return matrix + 50 * index;
}

void fill(local int *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = i; /* ! write scratch 192 4 */
}

kernel void mark(global int *cells, int index)
{
    cells[index] = 1; /* ! write out 256 4 */
}
