#include "driver/functions.h"

#include "driver/expand.h"

#include <string.h>

const struct function function_table[FUNCTION_COUNT] = {
/* clang-format off */
#define DESCRIBE(index, type, name, role) {#name, ROLE_##role}
/* clang-format on */
#define FN(name, scope, handler, flags, result, type, ...) \
    {#name, SCOPE_##scope, flags, RESULT_##result, {EACH(DESCRIBE, __VA_ARGS__)}},
#include "driver/functions.def"
#undef FN
};

enum function_id function_named(const char *name)
{
    enum function_id id = 0;
    while (id < FUNCTION_COUNT && strcmp(function_table[id].name, name) != 0)
        id++;
    return id;
}
