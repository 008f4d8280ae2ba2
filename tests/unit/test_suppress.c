#include "unit.h"

#include "report/suppress.h"

static const char *complaints;

static bool hides_finding(const char *content, const struct finding *finding)
{
    struct text_file lines;
    struct strbuf said = {0};
    assert_null(text_file_from_bytes(&lines, content, strlen(content)));
    struct suppression *list = suppress_parse(&lines, "known.txt", &said);
    bool hidden = suppress_matches(list, finding);
    suppress_free(list);
    text_file_close(&lines);
    complaints = unit_take(&said);
    return hidden;
}

static struct site launch_of(const char *kernel)
{
    const struct stack *stack = unit_stack("Solver::step(int, float)", 12, unit_stack("run", 58, NULL));
    return (struct site){"clEnqueueNDRangeKernel", stack, kernel};
}

/* Of a work-size finding about kernel "scatter". */
static bool hides(const char *content)
{
    return hides_finding(content, &(struct finding){RULE_WORK_SIZE, .culprit = launch_of("scatter")});
}

TEST(by_rule)
{
    assert_true(hides("work-size") && hides("*") && hides("work-*") && hides("WORK-SIZE"));
    assert_false(hides("leak") || hides("work-group-size") || hides(""));
    assert_string_equal(complaints, "");
}

TEST(by_kernel)
{
    assert_true(hides("* kernel=scatter") && hides("* kernel=sc?t*") && hides("*\tKernel:scatter"));
    assert_false(hides("* kernel=scat") || hides("* kernel=Scatter") || hides("leak kernel=scatter"));
    assert_false(hides_finding("* kernel=*", &(struct finding){RULE_LEAK, .culprit = launch_of(NULL)}));
}

TEST(by_any_function_of_the_stack)
{
    assert_true(hides("* function=run") && hides("* function=Solver::step") && hides("* function=Solver::*"));
    assert_true(hides("* function=\"Solver::step(int, float)\"") && hides("* 'function=*(int, float)'"));
    assert_false(hides("* function=step") || hides("* function=Solver::step(char)"));
}

TEST(by_module_or_its_path)
{
    struct raw_stack *stack = unit_alloc(sizeof *stack + sizeof *stack->frames);
    struct module module = {.path = "/nonexistent/lib/libsolver.so.2", .name = "libsolver.so.2"};
    stack->depth = 1;
    stack->frames[0] = (struct stack_frame){(void *)0x1000, &module};
    struct finding finding = {RULE_LEAK, .culprit = {"clCreateBuffer", &stack->stack}};
    assert_true(hides_finding("leak module=libsolver.so*", &finding));
    assert_true(hides_finding("leak module=/nonexistent/*", &finding));
    assert_false(hides_finding("leak module=libsolver.so", &finding));
    assert_true(hides("* module=app.py"));
}

TEST(all_patterns_of_a_line_must_match_and_any_line_may)
{
    assert_true(hides("work-size kernel=scatter function=run"));
    assert_false(hides("work-size kernel=scatter function=other"));
    assert_true(hides("leak\nwork-size\nhang"));
}

TEST(comments)
{
    assert_true(hides("# known\n\n  work-size  # kernel=other, it's fine"));
    assert_string_equal(complaints, "");
    assert_false(hides("#work-size"));
}

TEST(every_candidate_must_be_covered)
{
    struct finding finding = {RULE_DEVICE_FAULT, .candidate_count = 2,
                              .candidates = (struct site[]){launch_of("scatter"), launch_of("gather")}};
    assert_false(hides_finding("* kernel=scatter", &finding));
    assert_true(hides_finding("* kernel=scatter\n* kernel=gather", &finding));
}

TEST(without_a_culprit_the_symptom_counts)
{
    assert_true(hides_finding("unexplained function=run",
                              &(struct finding){RULE_UNEXPLAINED, .symptom.site = launch_of(NULL)}));
}

TEST(a_bad_line_is_named_and_hides_nothing)
{
    static const char *const cases[][2] = {
        {"work-sise", "the nearest rule is work-size"},
        {"work-size scatter", "expected kernel=, function=, module=, file= or line="},
        {"work-size kernel=", "with a pattern"},
        {"work-size kernel=* kernel=*", "kernel= is given twice"},
        {"work-size kernel='scatter", "a quote is not closed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(hides(phrase_printf("# first\n%s", cases[i][0]).string));
        assert_contains(complaints, "known.txt: line 2 is ignored: ");
        assert_contains(complaints, cases[i][1]);
    }
    assert_true(hides("nonsense\nwork-size"));
}

TEST(patterns_and_complaints_are_bounded)
{
    struct strbuf content = {0};
    strbuf_printf(&content, "* kernel='%2000s'\n", "");
    for (int i = 0; i < 99; i++)
        strbuf_add(&content, "nonsense\n");
    assert_false(hides(unit_take(&content)));
    assert_contains(complaints, "line 1 is ignored: the pattern is longer than 1000 bytes");
    assert_contains(complaints, "80 more lines are ignored");
}

TEST(a_huge_file_is_read_in_part_and_says_so)
{
    struct strbuf content = {0};
    for (int i = 0; i < 10000; i++)
        strbuf_add(&content, "leak\n");
    strbuf_add(&content, "work-size\n");
    assert_false(hides(unit_take(&content)));
    assert_contains(complaints, "line 10001 and those after it are ignored");
}
