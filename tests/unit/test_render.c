#include "unit.h"

#include "common/heap.h"
#include "common/render_text.h"
#include "report/finding.h"
#include "report/render_json.h"
#include "stack/symbols.h"

#include <signal.h>

static struct finding *fault(void)
{
    const struct stack *outer = unit_stack("main", 58, NULL);
    struct finding *finding = finding_new(
        RULE_DEVICE_FAULT, SEVERITY_ERROR, CERTAINTY_PROVEN,
        (struct site){"clEnqueueNDRangeKernel", unit_stack("scatter_rows", 212, outer), "scatter", 7, 1});
    finding_say(finding, "launch 7 died");
    finding_detail(finding, "global size %d", 1024);
    finding_next(finding, "look closer");
    finding->distance = 6654;
    finding->symptom = (struct symptom){{"clEnqueueReadBuffer", unit_stack("fetch", 240, NULL)}, -5};
    return finding;
}

/* These free the finding. */
static const char *as_text(struct finding *finding, bool brief)
{
    struct strbuf out = {0};
    render_text(&out, finding, symbols_resolve, brief);
    finding_free(finding);
    return unit_take(&out);
}

static const char *as_json(struct finding *finding)
{
    struct strbuf out = {0};
    render_json(&out, finding, 3);
    finding_free(finding);
    return unit_take(&out);
}

TEST(the_cause_comes_first)
{
    assert_string_equal(as_text(fault(), false),
                        "error[device-fault]: launch 7 died (proven)\n"
                        "  caused by clEnqueueNDRangeKernel, 6654 commands before the error showed\n"
                        "    #0 scatter_rows  app.py:212\n"
                        "    #1 main          app.py:58\n"
                        "  global size 1024\n"
                        "  seen as CL_OUT_OF_RESOURCES (-5) from clEnqueueReadBuffer, which is not at fault\n"
                        "    #0 fetch  app.py:240\n"
                        "  next: look closer\n"
                        "\n");
}

TEST(a_brief_record_has_little_but_the_symptom)
{
    const char *text = as_text(fault(), true);
    assert_contains(text, "as reported above");
    assert_contains(text, "seen as CL_OUT_OF_RESOURCES");
    assert_lacks(text, "#1 main");
    assert_lacks(text, "global size");
    assert_lacks(text, "next:");
}

TEST(a_call_that_fails_by_its_own_fault_is_not_called_innocent)
{
    struct finding *finding = fault();
    finding->symptom.site = finding->culprit;
    finding->distance = 0;
    const char *text = as_text(finding, false);
    assert_contains(text, "the call returned CL_OUT_OF_RESOURCES (-5)");
    assert_lacks(text, "not at fault");
}

TEST(a_signal_candidates_and_the_rules_own_advice)
{
    struct finding *finding = fault();
    finding->candidates = heap_alloc(sizeof *finding->candidates);
    finding->candidates[finding->candidate_count++] = finding->culprit;
    finding->culprit = (struct site){0};
    finding->symptom = (struct symptom){.signal = SIGSEGV};
    strbuf_free(&finding->next);
    const char *text = as_text(finding, false);
    assert_contains(text, "candidate on queue 1: launch 7 of kernel \"scatter\"");
    assert_contains(text, "seen as SIGSEGV\n");
    assert_contains(text, rule_table[RULE_DEVICE_FAULT].advice);
    assert_lacks(text, "caused by");
}

TEST(json_has_the_fields_of_the_interface)
{
    const char *json = as_json(fault());
    assert_contains(json, "{\"schema\":1,\"type\":\"finding\",");
    assert_contains(json, "\"rule\":\"device-fault\",\"severity\":\"error\",\"certainty\":\"proven\"");
    assert_contains(json,
                    "\"culprit\":{\"call\":\"clEnqueueNDRangeKernel\",\"kernel\":\"scatter\",\"launch\":7");
    assert_contains(json, "\"stack\":[{\"function\":\"scatter_rows\",\"file\":\"app.py\",\"line\":212},{");
    assert_contains(json, "\"code\":-5,\"error\":\"CL_OUT_OF_RESOURCES\"}");
    assert_lacks(json, "\"access\"");
    assert_lacks(json, "\"candidates\"");
}

TEST(an_access_keeps_its_zeroes_and_its_sign)
{
    struct finding *finding = fault();
    finding->access = (struct access){"read", .line = 6, .offset = -4, .bytes = 4, .work_item = {125}};
    assert_contains(as_json(finding), "\"access\":{\"kind\":\"read\",\"line\":6,\"offset\":-4,\"bytes\":4,"
                                      "\"extent\":0,\"work_item\":[125,0,0]}");
}

static struct finding *with_odd_names(void)
{
    static const char odd[] = "%s\"\nerror[forged]\x1b";
    struct finding *finding = fault();
    finding_say(finding, "%s", odd);
    finding_detail(finding, "%s", odd);
    finding_relate(finding, "created", (struct site){"clCreateBuffer", unit_stack(odd, 1, NULL), odd});
    finding->phase = odd;
    return finding;
}

TEST(the_programs_own_text_stays_text)
{
    const char *text = as_text(with_odd_names(), false), *json = as_json(with_odd_names());
    assert_contains(text, "%s\"\\x0aerror[forged]\\x1b");
    assert_lacks(text, "\nerror[forged]");
    assert_contains(json, "%s\\\"\\u000aerror[forged]\\u001b");
    assert_string_equal(strchr(json, '\n'), "\n");
}

static const char *shown(const char *type, const void *value, size_t size)
{
    struct declaration declaration = {DECLARED_VALUE, "x", type, signature_type_size(type)};
    struct argument_note note = {PASSED_VALUE, .size = size};
    struct strbuf out = {0};
    memcpy(note.value, value, size < sizeof note.value ? size : sizeof note.value);
    launch_add_note(&out, &declaration, &note, NULL);
    return unit_take(&out);
}

TEST(values_are_shown_by_their_type)
{
    assert_string_equal(shown("char", "\xfe", 1), "-2");
    assert_string_equal(shown("uchar", "\xfe", 1), "254");
    assert_string_equal(shown("unsigned int", &(cl_uint){4000000000}, 4), "4000000000");
    assert_string_equal(shown("long", &(cl_long){INT64_MIN}, 8), "-9223372036854775808");
    assert_string_equal(shown("float2", (float[]){1.5f, -2}, 8), "1.5, -2");
    assert_string_equal(shown("double4", (double[]){1, 2, 3, 4}, 32), "1, 2 ...");
    assert_string_equal(shown("struct pair", "\1\2", 2), "2 bytes: 01 02");
}
