/* The parser of CLBLAME_SUPPRESS, and the matching of what it has read. */
#include "fuzz.h"

#include "report/suppress.h"

static struct finding sample(void)
{
    static const struct script_frame frame = {"Solver::step(int, float)", "/src/aaaaaaaaaaaaaaaaaaaaaaaa.py",
                                              1};
    static struct raw_stack *stack;
    if (!stack) {
        stack = calloc(1, sizeof *stack + sizeof *stack->frames);
        REQUIRE(stack);
        stack->depth = stack->script_depth = 1;
        stack->frames[0].address = &frame;
    }
    return (struct finding){RULE_LEAK, .culprit = {"clCreateBuffer", &stack->stack, "scatter"}};
}

static void parse(struct text_file *lines, struct strbuf *result)
{
    struct strbuf complaints = {0};
    struct finding finding = sample();
    struct suppression *list = suppress_parse(lines, "file", &complaints);
    unsigned count = 0;
    for (const struct suppression *entry = list; entry; entry = entry->next, count++) {
        REQUIRE(memchr(entry->rules, true, sizeof entry->rules));
        for (enum rule rule = 0; rule < RULE_COUNT; rule++)
            strbuf_add(result, entry->rules[rule] ? "1" : "0");
        const char *patterns[] = {entry->kernel, entry->function, entry->module};
        for (size_t i = 0; i < COUNT_OF(patterns); i++) {
            REQUIRE(!patterns[i] || *patterns[i]);
            strbuf_printf(result, " [%s]", patterns[i] ? patterns[i] : "");
        }
        strbuf_add(result, "\n");
    }
    REQUIRE(count <= lines->number);
    strbuf_add(result, suppress_matches(list, &finding) ? "hidden\n" : "shown\n");
    fuzz_check_complaints(&complaints, result);
    suppress_free(list);
    strbuf_free(&complaints);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_file(data, size, parse);
    return 0;
}
