#include "fixtures.h"

#include "model/kernel_source.h"

/* The kernel is "work", and its one argument is "p". */
static bool surely_touches(const char *source)
{
    struct fixture *fixture = fixture_new();
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", PASSED_NULL, 0, NULL);
    return kernel_source_sure_accesses(source, fixture->signature);
}

TEST(an_access_before_any_branch_is_sure)
{
    assert_true(surely_touches("kernel void work(global int *p) { p[0] = 1; }"));
    assert_true(
        surely_touches("void work(); void work(global int *p) { int i = get_global_id(0); i = p [i]; }"));
}

TEST(anything_unclear_proves_nothing)
{
    static const char *const bodies[] = {"",
                                         "/* p[0] */ // p[0]\n",
                                         "if (n) p[0] = 1;",
                                         "n = n ? p[0] : 0;",
                                         "n = n && p[0];",
                                         "q = &p[1];",
                                         "n = sizeof p[0];",
                                         "n = s.p[0];",
                                         "MAYBE_RETURN; p[0] = 1;",
                                         "\n#if 0\np[0] = 1;\n#endif\n",
                                         "} void other(global int *p) { p[0] = 1;",
                                         "p[0] = 1; }\n#else\nvoid work(global int *p) {"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_false(surely_touches(phrase_printf("void work(global int *p) {%s}", bodies[i]).string));
    assert_false(surely_touches("void work(global int *p /* p[0]"));
}
