/* Puts a stand-in before each of the loader's functions, by wrapping the look-up that fills clblame's
 * table. A call is private when the thread is at clblame's own work, and not forwarding. */
#include "inject.h"

#include "base/thread.h"
#include "driver/driver.h"

#include <dlfcn.h>
#include <stdio.h>

void *__real_module_symbol(void *handle, const char *name);
void *__wrap_module_symbol(void *handle, const char *name);

static struct driver real;

static bool refuses(enum function_id id)
{
    bool refused = thread_state.activity == ACTIVITY_OWN && inject_now(INJECT_CALL);
    if (refused)
        fprintf(stderr, "inject_refused=%s\n", function_table[id].name);
    return refused;
}

static void *refuse_creation(enum function_id id, void *const *arguments)
{
    const struct parameter *parameters = function_table[id].parameters;
    for (int i = 0; parameters[i].role != ROLE_NONE; i++)
        if (parameters[i].role == ROLE_ERROR_OUT && *(cl_int **)arguments[i])
            **(cl_int **)arguments[i] = inject_code;
    return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define AS_ARGUMENT(index, type, name, role) name
#define AS_ADDRESS(index, type, name, role) UNLESS_NONE(role)((void *)&name)
#define UNLESS_REFUSED_STATUS(id, ...) return refuses(id) ? inject_code:
#define UNLESS_REFUSED_POINTER(id, ...) \
    return refuses(id) ? refuse_creation(id, (void *const[]){EACH(AS_ADDRESS, __VA_ARGS__)}):
#define UNLESS_REFUSED_NOTHING(id, ...)

#define FN(name, scope, handler, flags, result, type, ...)                                         \
    static type stand_in_##name(EACH(AS_PARAMETER, __VA_ARGS__))                                   \
    {                                                                                              \
        UNLESS_REFUSED_##result(FN_##name, __VA_ARGS__) real.name(EACH(AS_ARGUMENT, __VA_ARGS__)); \
    }
#include "driver/functions.def"
#undef FN
/* NOLINTEND(bugprone-macro-parentheses) */

static void *const stand_ins[FUNCTION_COUNT] = {
#define FN(name, ...) stand_in_##name,
#include "driver/functions.def"
#undef FN
};

static bool is_ours(const void *address)
{
    Dl_info found, own;
    return dladdr(address, &found) && dladdr(&real, &own) && found.dli_fbase == own.dli_fbase;
}

/* clGetPlatformIDs is left alone, since its address is how clblame knows a loader. */
void *__wrap_module_symbol(void *handle, const char *name)
{
    void *address = __real_module_symbol(handle, name);
    enum function_id id = function_named(name);
    if (!address || id == FUNCTION_COUNT || id == FN_clGetPlatformIDs || is_ours(address))
        return address;
    if (real.by_id[id] != address)
        real.by_id[id] = address;
    return stand_ins[id];
}
