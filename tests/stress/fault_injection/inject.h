/* Linked into a copy of the library, to make its own allocations and its private driver calls fail.
 *
 *   INJECT=allocation or call   what to count
 *   INJECT_AT=N                 the one to fail, from 1
 *   INJECT_ONWARD=1             and all that follow it
 *   INJECT_CODE=-6              the error that a call gives
 *
 * On stderr it names each refused call, and at exit prints inject_chances=N. */
#ifndef INJECT_H
#define INJECT_H

#include <stdbool.h>

enum inject_target { INJECT_NOTHING, INJECT_ALLOCATION, INJECT_CALL };

extern int inject_code;

/* Counts a chance, and says whether to take it. */
bool inject_now(enum inject_target target);

#endif
