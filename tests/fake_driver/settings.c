/* Reads the SIMGPU_ variables. The defaults are the limits of an NVIDIA H200. */
#include "simgpu.h"

#include <stdio.h>
#include <stdlib.h>

struct settings settings;

static double number(const char *name, double fallback)
{
    const char *text = getenv(name);
    if (!text)
        return fallback;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= 0)) {
        /* A test with a mistyped setting must not pass by accident. */
        fprintf(stderr, "simgpu: %s=%s is not a number of 0 or more\n", name, text);
        abort();
    }
    return value;
}

void settings_read(void)
{
    settings = (struct settings){
        .memory = number("SIMGPU_MEMORY", 150109880320),
        .local_memory = number("SIMGPU_LOCAL_MEMORY", 49152),
        .constant_memory = number("SIMGPU_CONSTANT_MEMORY", 65536),
        .group_size = number("SIMGPU_GROUP_SIZE", 1024),
        .read_images = number("SIMGPU_READ_IMAGES", 256),
        .write_images = number("SIMGPU_WRITE_IMAGES", 32),
        .samplers = number("SIMGPU_SAMPLERS", 32),
        .parameter_size = number("SIMGPU_PARAMETER_SIZE", 32764),
        .kill_at_launch = number("SIMGPU_KILL_AT_LAUNCH", 0),
        .refuse_read = number("SIMGPU_REFUSE_READ", 0),
        .time_limit = number("SIMGPU_TIME_LIMIT", 0),
        .strict_constant = number("SIMGPU_STRICT_CONSTANT", 0) > 0,
        .any_kernel_name = number("SIMGPU_ANY_KERNEL_NAME", 0) > 0,
        .hang_when_dead = number("SIMGPU_HANG_WHEN_DEAD", 0) > 0,
    };
}
