#include "inject.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int inject_code;
static enum inject_target chosen;
static long fault_at;
static bool onward;
static atomic_long chances;

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? atol(value) : 0;
}

__attribute__((constructor(101))) static void read_plan(void)
{
    const char *target = getenv("INJECT");
    chosen = !target ? INJECT_NOTHING : strcmp(target, "call") == 0 ? INJECT_CALL : INJECT_ALLOCATION;
    fault_at = setting("INJECT_AT");
    onward = setting("INJECT_ONWARD");
    inject_code = (int)setting("INJECT_CODE");
}

bool inject_now(enum inject_target target)
{
    if (target != chosen)
        return false;
    long chance = atomic_fetch_add_explicit(&chances, 1, memory_order_relaxed) + 1;
    return fault_at && (chance == fault_at || (onward && chance > fault_at));
}

__attribute__((destructor(101))) static void print_chances(void)
{
    /* Not in the linker that PoCL starts, which inherits the preload. */
    if (chances)
        fprintf(stderr, "inject_chances=%ld\n", (long)chances);
}
