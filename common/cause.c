#include "common/cause.h"

#include "common/hash_map.h"

static uint64_t mix_name(uint64_t hash, const char *name)
{
    return hash_mix_string(hash_mix(hash, 1), name ? name : "") | 1;
}

struct cause cause_of(const struct finding *finding)
{
    struct cause cause = {{0}};
    const struct access *access = &finding->access;
    const struct site *site = &finding->culprit;
    if (!access->kind)
        return cause;
    if (access->argument && site->stack)
        cause.keys[CAUSE_ARGUMENT] = mix_name(
            mix_name(hash_mix(finding->rule + 1, (uintptr_t)site->stack), site->kernel), access->argument);
    /* Every program's string has the same name, so there the text has to be the same too. */
    struct location place = access_place(access);
    if (place.line)
        cause.keys[CAUSE_LINE] =
            mix_name(mix_name(hash_mix(finding->rule + 1, place.line), place.file), access->source);
    return cause;
}
