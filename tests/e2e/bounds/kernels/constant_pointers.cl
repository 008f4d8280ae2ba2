/* Pointers that program-scope constants hold. Tagged like faulty.cl. */
#include "arguments.h"

constant int small[2] = {1, 2}, large[4] = {3, 4, 5, 6};
constant int *constant tables[] = {small, large, large + 2};
constant struct entry {
    constant char *name;
    constant int *values;
} entries[] = {{"one", small}, {"three", &large[1]}};

int value_of(constant struct entry *entry, int index)
{
    return entry->values[index]; /* ! read large 16 4 */
}

kernel void test_constants(ARGUMENTS)
{
    if (get_global_id(0) != 37)
        return;
    int sum = tables[zero][1] + tables[1 + zero][3] + tables[2 + zero][-2] + entries[1 + zero].name[5];
    sum += tables[zero][2];       /* ! read small 8 4 */
    sum += tables[2 + zero][-3];  /* ! read large -4 4 */
    sum += entries[zero].name[4]; /* ! read string 4 1 */
    out[0] = sum + value_of(entries + zero, 1) + value_of(entries + 1 + zero, 3);
}
