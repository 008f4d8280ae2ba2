/* Stands in for shim/hazard in a second library, so that a benchmark can tell what that observer costs. */
#include "hazard/observer.h"

static bool is_wanted(void)
{
    return false;
}

const struct observer hazard_observer = {.is_wanted = is_wanted};
