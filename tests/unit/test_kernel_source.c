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

static struct argument_uses uses_in(const char *body)
{
    struct fixture *fixture = fixture_new();
    fixture_argument(fixture, DECLARED_GLOBAL, "int*", PASSED_NULL, 0, NULL);
    const char *source = "void work(global int *p) {%s} void other(global int *p) { p[0] = 1; }";
    struct strbuf text = {0};
    strbuf_printf(&text, source, body);
    return kernel_source_uses(unit_take(&text), fixture->signature);
}

TEST(an_argument_whose_elements_are_only_loaded_is_an_input)
{
    static const char *const bodies[] = {"",
                                         "atomic_inc(&q[p[0]]);",
                                         "q[0] = p[0];",
                                         "if (p[0] == 1 || p[1] <= 2) { q[p[2]] += p[3].x; }",
                                         "n = p[0] >> 1; n = p[0] != 1;",
                                         "v = vload4(i, p + 4);",
                                         "n = 1 + p[0] - -n; /* p[0] = 1 */",
                                         "n = max(p[0], SIZE(n));"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        assert_true(uses_in(bodies[i]).inputs & 1);
}

TEST(any_other_use_may_write)
{
    static const char *const uses[] = {
        "p[0] = 1;",       "p[0] += 1;", "p[0] <<= 1;", "p[0]++;",        "--p[0];",
        "(p[0]) = 1;",     "++(p[0]);",  "p[0].x = 1;", "p[0]=-1;",       "atomic_inc(&p[0]);",
        "f(p);",           "*p = 1;",    "q = p + 1;",  "SWAP(p[0], n);", "vstore4(v, 0, p);",
        "{ } p[q[0]] = 1;"};
    assert_false(uses_in("BODY").inputs & 1);
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        assert_false(uses_in(phrase_printf("n = p[1]; %s", uses[i]).string).inputs & 1);
}

TEST(an_argument_that_only_atomic_functions_get)
{
    assert_true(uses_in("atomic_inc(p + 1); n = atom_add(&p[n], 2);").atomics);
    assert_false(uses_in("atomic_inc(p); n = p[0];").atomics);
    assert_false(uses_in("atomic_inc(p); *p = 0;").atomics);
}
