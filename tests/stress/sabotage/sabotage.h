/* Linked into a copy of the library, to make its own allocations and its private driver calls fail.
 *
 *   SABOTAGE=allocation or call   what to count
 *   SABOTAGE_AT=N                 the one to fail, from 1
 *   SABOTAGE_ONWARD=1             and all that follow it
 *   SABOTAGE_CODE=-6              the error that a call gives
 *
 * On stderr it names each refused call, and at exit prints sabotage_chances=N. */
#ifndef SABOTAGE_H
#define SABOTAGE_H

#include <stdbool.h>

enum sabotage_target { SABOTAGE_NOTHING, SABOTAGE_ALLOCATION, SABOTAGE_CALL };

extern int sabotage_code;

/* Counts a chance, and says whether to take it. */
bool sabotage_strikes(enum sabotage_target target);

#endif
