/* What the driver's own macros give to #, ## and #if. */
#include "arguments.h"

#define TEXT(x) #x
#define SHOW(x) TEXT(x)
#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)

int JOIN(version_, __OPENCL_VERSION__)(void) { return JOIN(FLT_DIG, 0); }

kernel void test_spelling(ARGUMENTS)
{
    const char text[] = SHOW(__OPENCL_VERSION__ FLT_MAX max(1, as_int(2.f)) no_macro) TEXT(CHAR_BIT);
    int id = get_global_id(0);
    out[id] = text[id % sizeof text] + 256 * sizeof text;
    work[id] = text[(id + 64) % sizeof text] + JOIN(version_, __OPENCL_VERSION__)();
}

/* PoCL renames the built-ins with macros. */
int JOIN(max, _of_own)(int value) { return value; }

kernel void test_pasted_built_ins(ARGUMENTS)
{
    int id = get_global_id(0);
    out[id] = JOIN(vload, 2)(id, in).y + JOIN(max, _of_own)(id) + sizeof SHOW(JOIN(vload, 4));
    JOIN(JOIN(vstore, _), JOIN(half, 2))((float2)(id), id, (global half *)work);
}

kernel void test_conditions(ARGUMENTS)
{
    int held = 0;
#if ULONG_MAX > 0xffffffff
    held |= 1;
#endif
#if UINT_MAX > -1
    held |= 2;
#endif
#if SHRT_MIN < 0 && INT_MIN < -5
    held |= 4;
#endif
#if ~0u == 0xffffffffffffffff
    held |= 8;
#endif
#if __has_include("arguments.h") && !__has_include("absent.h")
    held |= 16;
#endif
#pragma push_macro("CHAR_BIT")
#undef CHAR_BIT
#pragma pop_macro("CHAR_BIT")
    out[get_global_id(0)] = held + 256 * CHAR_BIT;
}
