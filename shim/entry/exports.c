#include "entry/exports.h"

#include "call/call.h"
#include "history/history.h"

enum { ROUTES = 6 };

struct route {
    void *_Atomic real;
    const struct driver *_Atomic driver;
};

static struct route routes[FUNCTION_COUNT][ROUTES];

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* A cl_ulong is wider than a pointer on 32-bit processors. */
#define TO_WORD(value) _Generic((value), cl_ulong : (value), default : (uintptr_t)(value))
#define FROM_WORD(type, word) (type) _Generic((type)0, cl_ulong : (word), default : (uintptr_t)(word))
#define AS_STORE(index, type, name, role) (void)(UNLESS_NONE(role)(call.words[index] = TO_WORD(name), ) 0)
#define AS_LOAD(index, type, name, role) UNLESS_NONE(role)(FROM_WORD(type, words[index]))

#define RETURN_STATUS(type, word) return (cl_int)(word)
#define RETURN_POINTER(type, word) return (type)(uintptr_t)(word)
#define RETURN_NOTHING(type, word) (word)
#define WORD_STATUS(value) (uint64_t)(value)
#define WORD_POINTER(value) (uintptr_t)(value)
#define WORD_NOTHING(value) ((value), 0)

#define ENTRY(function, name, route, result, type, ...) \
    type function(EACH(AS_PARAMETER, __VA_ARGS__))      \
    {                                                   \
        struct call call;                               \
        call.id = FN_##name;                            \
        call.here.caller = __builtin_return_address(0); \
        EACH(AS_STORE, __VA_ARGS__);                    \
        RETURN_##result(type, enter(&call, route));     \
    }

static uint64_t enter(struct call *call, const struct route *route)
{
    call->driver = route ? route->driver : driver_for_caller(call->here.caller);
    call->real = route ? route->real : call->driver->by_id[call->id];
    return call_run(call);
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
#define FN(name, scope, handler, result, type, ...)                                                    \
    EXPORT_##scope(name, result, type, __VA_ARGS__)                                                    \
    ROUTED(0, name, result, type, __VA_ARGS__) ROUTED(1, name, result, type, __VA_ARGS__)              \
    ROUTED(2, name, result, type, __VA_ARGS__) ROUTED(3, name, result, type, __VA_ARGS__)              \
    ROUTED(4, name, result, type, __VA_ARGS__) ROUTED(5, name, result, type, __VA_ARGS__)              \
    static uint64_t invoke_##name(void *real, const uint64_t *words)                                   \
    {                                                                                                  \
        (void)words;                                                                                   \
        return WORD_##result(((type(*)(EACH(AS_PARAMETER, __VA_ARGS__)))real)(EACH(AS_LOAD, __VA_ARGS__))); \
    }
#include "driver/functions.def"
#undef FN
/* NOLINTEND(readability-redundant-declaration) */
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

uint64_t (*const entries_invoke[FUNCTION_COUNT])(void *real, const uint64_t *words) = {
#define FN(name, ...) invoke_##name,
#include "driver/functions.def"
#undef FN
};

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
