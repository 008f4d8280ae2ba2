#include "entry/exports.h"

#include "base/module.h"
#include "entry/dispatch.h"
#include "entry/unknown_enqueue.h"
#include "history/history.h"

#include <errno.h>

enum { ROUTES = 6 };

struct route {
    void *_Atomic real;
    const struct driver *_Atomic driver;
};

static struct route routes[FUNCTION_COUNT][ROUTES];

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* A cl_ulong is wider than a pointer on 32-bit processors. */
#define TO_WORD(value) _Generic((value), cl_ulong : (value), default : (uintptr_t)(value))
#define AS_STORE(index, type, name, role) (void)(UNLESS_NONE(role)(call.words[index] = TO_WORD(name), ) 0)

#define RETURN_STATUS(type, word) return (cl_int)(word)
#define RETURN_POINTER(type, word) return (type)(uintptr_t)(word)
#define RETURN_NOTHING(type, word) (word)

#define ENTRY(function, name, route, result, type, ...) \
    type function(EACH(AS_PARAMETER, __VA_ARGS__))      \
    {                                                   \
        struct call call;                               \
        call.id = FN_##name;                            \
        call.here.caller = __builtin_return_address(0); \
        EACH(AS_STORE, __VA_ARGS__);                    \
        RETURN_##result(type, enter(&call, route));     \
    }

/* An extension's address leads straight into the driver. Those of functions.def are wrapped, and others are
 * followed as far as they can be without knowing their parameters. */
static void wrap_extension(struct call *call)
{
    const char *name = call_pointer(call, ROLE_NAME);
    void *real = call_result(call);
    if (!real || module_is_own(module_at(real)))
        return;
    enum function_id id = function_named(name);
    call->result = (uintptr_t)(id == FUNCTION_COUNT ? unknown_enqueue_wrap(name, real)
                                                    : exports_route(id, real, call->driver));
    errno = call->error_number;
}

static uint64_t enter(struct call *call, const struct route *route)
{
    call->driver = route ? route->driver : driver_for_caller(call->here.caller);
    call->real = route ? route->real : call->driver->by_id[call->id];
    if (dispatch_call(call) && call->flags & RETURNS_FUNCTION)
        wrap_extension(call);
    return call->result;
}

#define EXPORT_CORE(name, ...) __attribute__((visibility("default"))) ENTRY(name, name, NULL, __VA_ARGS__)
#define EXPORT_EXPORTED(name, result, type, ...) \
    type name(EACH(AS_PARAMETER, __VA_ARGS__));  \
    EXPORT_CORE(name, result, type, __VA_ARGS__)
#define EXPORT_EXTENSION(...)
#define ROUTED(number, name, ...) \
    static ENTRY(route##number##_##name, name, &routes[FN_##name][number], __VA_ARGS__)

/* clang-format off */
/* NOLINTBEGIN(readability-redundant-declaration) */
#define FN(name, scope, handler, flags, result, type, ...)                                                    \
    EXPORT_##scope(name, result, type, __VA_ARGS__)                                                    \
    ROUTED(0, name, result, type, __VA_ARGS__) ROUTED(1, name, result, type, __VA_ARGS__)              \
    ROUTED(2, name, result, type, __VA_ARGS__) ROUTED(3, name, result, type, __VA_ARGS__)              \
    ROUTED(4, name, result, type, __VA_ARGS__) ROUTED(5, name, result, type, __VA_ARGS__)
#include "driver/functions.def"
#undef FN
/* NOLINTEND(readability-redundant-declaration) */
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

static void *const routed[FUNCTION_COUNT][ROUTES] = {
#define FN(name, ...) \
    {route0_##name, route1_##name, route2_##name, route3_##name, route4_##name, route5_##name},
#include "driver/functions.def"
#undef FN
};

void *exports_route(enum function_id id, void *real, const struct driver *driver)
{
    for (int i = 0; i < ROUTES; i++)
        if (real == routed[id][i])
            return real;
    for (int i = 0; i < ROUTES; i++) {
        void *taken = NULL;
        if (atomic_compare_exchange_strong(&routes[id][i].real, &taken, real) || taken == real) {
            routes[id][i].driver = driver;
            return routed[id][i];
        }
    }
    object_unseen_calls = true;
    history_has_blind_spot = true;
    return real;
}
