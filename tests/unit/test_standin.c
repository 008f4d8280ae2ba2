/* The copy of a program that gives argument information on NVIDIA. */
#include "unit.h"

#include "model/standin.h"

static void assert_patched(const char *source, const char *expected)
{
    struct text patched = {0};
    standin_patch_source(&patched, source);
    assert_string_equal(text_string(&patched), expected);
    text_free(&patched);
}

TEST(a_kernel_without_parameters_gets_one)
{
    assert_patched("kernel void a() {} __kernel void b( void )\n{}",
                   "kernel void a(int clblame_unused) {} __kernel void b(int clblame_unused)\n{}");
}

TEST(other_functions_and_calls_stay)
{
    const char *source = "kernel void a(int n) { f(); } int f(void) { return get_work_dim(); } kernel (";
    assert_patched(source, source);
}
