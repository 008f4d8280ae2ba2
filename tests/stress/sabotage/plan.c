#include "sabotage.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int sabotage_code;
static enum sabotage_target chosen;
static long victim;
static bool onward;
static atomic_long chances;

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? atol(value) : 0;
}

__attribute__((constructor(101))) static void read_plan(void)
{
    const char *target = getenv("SABOTAGE");
    chosen = !target ? SABOTAGE_NOTHING : strcmp(target, "call") == 0 ? SABOTAGE_CALL : SABOTAGE_ALLOCATION;
    victim = setting("SABOTAGE_AT");
    onward = setting("SABOTAGE_ONWARD");
    sabotage_code = (int)setting("SABOTAGE_CODE");
}

bool sabotage_strikes(enum sabotage_target target)
{
    if (target != chosen)
        return false;
    long chance = atomic_fetch_add_explicit(&chances, 1, memory_order_relaxed) + 1;
    return victim && (chance == victim || (onward && chance > victim));
}

__attribute__((destructor(101))) static void print_chances(void)
{
    /* Not in the linker that PoCL starts, which inherits the preload. */
    if (chances)
        fprintf(stderr, "sabotage_chances=%ld\n", (long)chances);
}
