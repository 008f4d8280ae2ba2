#include "driver/invoke.h"

#include "driver/expand.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* A cl_ulong is wider than a pointer on 32-bit processors. */
#define FROM_WORD(type, word) (type) _Generic((type)0, cl_ulong : (word), default : (uintptr_t)(word))
#define AS_LOAD(index, type, name, role) UNLESS_NONE(role)(FROM_WORD(type, words[index]))
#define WORD_STATUS(value) (uint64_t)(value)
#define WORD_POINTER(value) (uintptr_t)(value)
#define WORD_NOTHING(value) ((value), 0)

/* clang-format off */
#define FN(name, scope, handler, flags, result, type, ...)                                             \
    static uint64_t invoke_##name(void *real, const uint64_t *words)                                   \
    {                                                                                                  \
        (void)words;                                                                                   \
        return WORD_##result(((type(*)(EACH(AS_PARAMETER, __VA_ARGS__)))real)(EACH(AS_LOAD, __VA_ARGS__))); \
    }
#include "driver/functions.def"
#undef FN
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

uint64_t (*const invoke_table[FUNCTION_COUNT])(void *real, const uint64_t *words) = {
#define FN(name, ...) invoke_##name,
#include "driver/functions.def"
#undef FN
};
