/* Calls into linked_library.cl. Tagged like faulty.cl. */
#include "arguments.h"
#include "linked.h"

kernel void test_linked(ARGUMENTS)
{
    if (get_global_id(0) != 37)
        return;
    row(work, 4)[49] = 1;
    row(work, 4)[50] = 1; /* ! write work 1000 4 */
    fill(scratch, SCRATCH_COUNT + 1);
    mark(out, OUT_COUNT);
}
