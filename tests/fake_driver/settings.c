#include "settings.h"

#include <stdio.h>

struct personality personality;
struct settings settings;

static double number(const char *name, double fallback)
{
    const char *text = getenv(name);
    if (!text)
        return fallback;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= 0)) {
        fprintf(stderr, "simgpu: %s=%s is not a number of 0 or more\n", name, text);
        abort();
    }
    return value;
}

void settings_read(const char *personality_name)
{
    const struct personality *found = personality_find(personality_name);
    if (!found) {
        fprintf(stderr, "simgpu: there is no personality called %s\n", personality_name);
        abort();
    }
    personality = *found;
    settings = (struct settings){
        .memory = number("SIMGPU_MEMORY", personality.memory),
        .local_memory = number("SIMGPU_LOCAL_MEMORY", personality.local_memory),
        .constant_memory = number("SIMGPU_CONSTANT_MEMORY", 65536),
        .group_size = number("SIMGPU_GROUP_SIZE", personality.group_size),
        .read_images = number("SIMGPU_READ_IMAGES", 256),
        .write_images = number("SIMGPU_WRITE_IMAGES", 32),
        .samplers = number("SIMGPU_SAMPLERS", 32),
        .parameter_size = number("SIMGPU_PARAMETER_SIZE", 32764),
        .kill_at_launch = number("SIMGPU_KILL_AT_LAUNCH", 0),
        .refuse_size = number("SIMGPU_REFUSE_SIZE", 0),
        .refuse_read = number("SIMGPU_REFUSE_READ", 0),
        .refuse_svm = number("SIMGPU_REFUSE_SVM", 0),
        .seed = personality.immediate ? 0 : number("SIMGPU_SEED", personality.seed),
        .slack = number("SIMGPU_SLACK", 4 << 20),
        .hang_check = number("SIMGPU_HANG_CHECK", 0.002),
        .use_pocl = !personality.immediate && number("SIMGPU_POCL", 1) > 0,
        .late_reset = number("SIMGPU_LATE_RESET", 0) > 0,
        .finished_waits_fail = number("SIMGPU_FINISHED_WAITS_FAIL", 0) > 0,
        .finish_skips_flushed = number("SIMGPU_FINISH_SKIPS_FLUSHED", 0) > 0,
        .icd2 = number("SIMGPU_ICD2", 0) > 0,
        .time_limit = number("SIMGPU_TIME_LIMIT", 0),
        .strict_constant = number("SIMGPU_STRICT_CONSTANT", 0) > 0,
        .any_kernel_name = number("SIMGPU_ANY_KERNEL_NAME", 0) > 0,
        .hang_when_dead = number("SIMGPU_HANG_WHEN_DEAD", 0) > 0,
        .fresh_handles = number("SIMGPU_FRESH_HANDLES", 0) > 0,
        .stalled = number("SIMGPU_STALLED", 0) > 0,
    };
}
