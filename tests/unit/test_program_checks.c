#include "fixtures.h"

TEST(a_name_matches_only_whole)
{
    assert_true(check_names_include("scale;scatter; gather", "gather"));
    assert_true(check_names_include("scale;scatter", "scale"));
    assert_false(check_names_include("scale;scatter", "scat"));
    assert_false(check_names_include("", ""));
}

TEST(the_nearest_kernel_is_suggested)
{
    struct fixture *fixture = fixture_new();
    assert_contains(SAYS(fixture, 0, check_kernel_name, "scater", "scale;scatter;gather"),
                    "the nearest is \"scatter\"");
    assert_contains(SAYS(fixture, 0, check_kernel_name, "scater", ""), "no kernels at all");
}

static const struct location nowhere;

TEST(a_failed_build_leads_with_its_first_error)
{
    struct fixture *fixture = fixture_new();
    struct strbuf log = {0};
    for (int i = 0; i < 500; i++)
        strbuf_add(&log, "a.cl:1: warning: noise\n");
    strbuf_add(&log, "a.cl:9: error: no such name\r\nsecond line\n");
    const char *said =
        SAYS(fixture, CL_BUILD_PROGRAM_FAILURE, check_failed_build, "-DN=4", unit_take(&log), nowhere);
    assert_contains(said, "error[build-failure]: the program did not build: a.cl:9: error: no such name (");
    assert_contains(said, "options: -DN=4");
    assert_lacks(said, "noise");
}

TEST(an_assemblers_complaint_names_the_resource)
{
    struct fixture *fixture = fixture_new();
    assert_contains(SAYS(fixture, CL_BUILD_PROGRAM_FAILURE, check_failed_build, "",
                         "ptxas error : Entry function 'f' uses too much shared data", nowhere),
                    "error[local-memory]");
    assert_contains(SAYS(fixture, CL_BUILD_PROGRAM_FAILURE, check_failed_build, "",
                         "(): Error: Formal parameter space overflowed", nowhere),
                    "error[kernel-arg]");
}

static void raise_all(struct checker *checker, const struct violation *charges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        finding_say(checker_raise(checker, charges[i]), "charge %zu", i);
}

TEST(the_charge_that_best_explains_a_failure_wins)
{
    struct fixture *fixture = fixture_new();
    const struct violation charges[] = {
        {RULE_PRIVATE_MEMORY, SEVERITY_WARNING, .flags = EXHAUSTS | ONLY_IF_REFUSED},
        {RULE_LOCAL_MEMORY, SEVERITY_WARNING, .flags = EXHAUSTS},
        {RULE_KERNEL_ARG, SEVERITY_ERROR, CL_INVALID_KERNEL_ARGS},
        {RULE_WORK_SIZE, SEVERITY_ERROR, CL_INVALID_WORK_GROUP_SIZE},
    };
    assert_contains(SAYS(fixture, CL_OUT_OF_RESOURCES, raise_all, charges, 4), "charge 1 (likely)");
    assert_contains(SAYS(fixture, CL_INVALID_WORK_GROUP_SIZE, raise_all, charges, 4), "charge 3 (proven)");
    assert_int_equal(report_total(SEVERITY_ERROR), 1);
    assert_contains(SAYS(fixture, CL_OUT_OF_RESOURCES, raise_all, charges + 2, 2), "charge 0 (likely)");
    assert_lacks(SAYS(fixture, 0, raise_all, charges, 4), "charge 0");
    assert_int_equal(report_total(SEVERITY_ERROR) + report_total(SEVERITY_WARNING), 3);
}
