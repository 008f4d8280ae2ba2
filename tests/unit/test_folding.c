#include "unit.h"

#include "report/report.h"

static struct finding *at(const struct stack *stack, enum rule rule, enum severity severity)
{
    struct finding *finding = finding_new(rule, severity, CERTAINTY_LIKELY, (struct site){"clCall", stack});
    finding_say(finding, "trouble");
    return finding;
}

static const char *summary(void)
{
    unit_log();
    report_summary((struct totals){0});
    return unit_log();
}

static struct symptom failed_read(void)
{
    return (struct symptom){{"clEnqueueReadBuffer", unit_stack("fetch", 2, NULL)}, CL_OUT_OF_RESOURCES};
}

TEST(a_repeat_is_counted_and_not_logged)
{
    const struct stack *stack = unit_stack("step", 7, NULL);
    uint64_t key = report_key(RULE_LEAK, &(struct site){.stack = stack}, NULL, 0);
    assert_null(report_repeat(key));
    struct filed *filed = report_file(at(stack, RULE_LEAK, SEVERITY_WARNING));
    assert_contains(unit_log(), "warning[leak]: trouble");
    assert_ptr_equal(report_file(at(stack, RULE_LEAK, SEVERITY_WARNING)), filed);
    assert_ptr_equal(report_repeat(key), filed);
    assert_string_equal(unit_log(), "");
    assert_contains(summary(), "warning[leak] at app.py:7, 3 times");
}

TEST(rule_site_kernel_device_and_variant_each_tell_findings_apart)
{
    const struct stack *stack = unit_stack("step", 7, NULL);
    struct finding *findings[6];
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        findings[i] = at(stack, RULE_LEAK, SEVERITY_NOTE);
    findings[1]->rule = RULE_HANG;
    findings[2]->culprit.stack = unit_stack("step", 8, NULL);
    findings[3]->culprit.kernel = "scatter";
    findings[4]->device = "Small Card";
    findings[5]->variant = 1;
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        report_file(findings[i]);
    assert_int_equal(report_total(SEVERITY_NOTE), COUNT_OF(findings));
}

TEST(a_warning_that_comes_true_becomes_one_error)
{
    struct filed *filed = report_file(at(unit_stack("step", 7, NULL), RULE_LOCAL_MEMORY, SEVERITY_WARNING));
    unit_log();
    report_confirm(filed, failed_read());
    const char *second = unit_log();
    assert_contains(second, "error[local-memory]");
    assert_contains(second, "from clEnqueueReadBuffer");
    report_confirm(filed, failed_read());
    assert_string_equal(unit_log(), "");
    assert_contains(summary(), "1 error, 0 warnings");
}

TEST(the_symptom_of_a_known_error_is_added_briefly)
{
    struct filed *filed = report_file(at(unit_stack("step", 7, NULL), RULE_KERNEL_ARG, SEVERITY_ERROR));
    assert_lacks(unit_log(), "seen as");
    report_confirm(filed, failed_read());
    assert_contains(unit_log(), "as reported above");
    assert_int_equal(report_total(SEVERITY_ERROR), 1);
}

TEST(a_suppressed_finding_stays_silent_and_is_counted)
{
    static struct suppression leaks = {.rules[RULE_LEAK] = true};
    report_set_suppressions(&leaks);
    report_confirm(report_file(at(unit_stack("step", 7, NULL), RULE_LEAK, SEVERITY_WARNING)), failed_read());
    assert_string_equal(unit_log(), "");
    assert_contains(summary(), "0 errors, 0 warnings, 0 notes, 1 suppressed");
}

TEST(recursion_does_not_flood_the_log)
{
    const struct stack *inner = unit_stack("descend", 7, NULL);
    for (int depth = 0; depth < 100; depth++) {
        struct raw_stack *stack =
            (struct raw_stack *)unit_stack("descend", 7, unit_stack("caller", depth, NULL));
        stack->frames[0] = stack_raw(inner)->frames[0];
        report_file(at(&stack->stack, RULE_LEAK, SEVERITY_NOTE));
    }
    assert_in_range(report_total(SEVERITY_NOTE), 2, 20);
}

TEST(a_full_log_still_takes_a_new_rule_or_a_first_error)
{
    for (int line = 0; line < 1500; line++)
        report_file(at(unit_stack("step", line, NULL), RULE_API_ERROR, SEVERITY_NOTE));
    assert_in_range(report_total(SEVERITY_NOTE), 1000, 1001);
    report_file(at(unit_stack("late", 1, NULL), RULE_DEVICE_FAULT, SEVERITY_ERROR));
    report_file(at(unit_stack("late", 2, NULL), RULE_API_ERROR, SEVERITY_ERROR));
    assert_int_equal(report_total(SEVERITY_ERROR), 2);
}

TEST(a_forked_child_reports_afresh)
{
    const struct stack *stack = unit_stack("step", 7, NULL);
    report_file(at(stack, RULE_LEAK, SEVERITY_NOTE));
    unit_log();
    report_reset();
    assert_int_equal(report_total(SEVERITY_NOTE), 0);
    report_set_phase("child");
    report_file(at(stack, RULE_LEAK, SEVERITY_NOTE));
    assert_contains(unit_log(), "in phase \"child\"");
}

TEST(a_finding_that_could_not_be_allocated_is_harmless)
{
    finding_say(NULL, "lost");
    finding_detail(NULL, "lost");
    finding_relate(NULL, "used", (struct site){0});
    assert_null(report_file(NULL));
    assert_string_equal(unit_log(), "");
}
