/* The copy of a program that gives argument information on NVIDIA. */
#include "unit.h"

#include "model/arg_info_copy.h"

static void assert_patched(const char *source, const char *expected)
{
    struct strbuf patched = {0};
    arg_info_copy_patch_source(&patched, source);
    assert_string_equal(strbuf_string(&patched), expected);
    strbuf_free(&patched);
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
