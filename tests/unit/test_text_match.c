#include "source/build_log.h"
#include "source/text_match.h"
#include "unit.h"

static const char source[] = "#define N 4\n"
                             "kernel void shift(global float *out, global float *in)\n"
                             "{\n"
                             "    int i = get_global_id(0);\n"
                             "    out[i] = in[i + 4];\n"
                             "}\n";

/* The line of the file that has that line of the source; 0 for none, and -1 for several. */
static int line_in(const char *file, const char *text, unsigned line, unsigned column)
{
    struct wanted_text wanted;
    struct text_match match = {0};
    if (text_match_prepare(&wanted, text, line, column))
        match = text_match_find(&wanted, file);
    text_match_free(&wanted);
    return match.is_tied ? -1 : (int)match.line;
}

TEST(a_file_is_found_behind_what_the_program_put_in_front)
{
    assert_int_equal(line_in(strchr(source, '\n') + 1, source, 5, 14), 4);
    assert_int_equal(line_in(strchr(source, '\n') + 1, source, 5, 0), 4);
    assert_int_equal(line_in(strchr(source, '\n') + 1, source, 1, 0), 0);
}

TEST(strings_of_a_host_language_are_seen_through)
{
    assert_int_equal(line_in("const char *text =\n"
                             "  \"kernel void shift(global float *out, global float *in)\\n\"\n"
                             "  \"{\\n\\tint i = get_global_id(0);\\n\"\n\n"
                             "  \"\\tout[i] = in[i + 4];\\n}\\n\";\n",
                             source, 5, 14),
                     5);
}

TEST(a_placeholder_stands_for_any_short_text)
{
    const char *const templates[] = {"kernel void shift(global ${T} *out, global ${T} *in) {\nint i = "
                                     "get_global_id(0);\nout[i] = in[i + $n];}",
                                     "kernel void shift(global {t} *out, global {t} *in) {{\nint i = "
                                     "get_global_id(0);\nout[i] = in[i + {n}];}}",
                                     "kernel void %s(global %(t)s *out, global %(t)s *in) {\nint i = "
                                     "get_global_id(0);\nout[i] = in[i + %d];}"};
    for (size_t i = 0; i < COUNT_OF(templates); i++)
        assert_int_equal(line_in(templates[i], source, 5, 14), 3);
}

TEST(the_same_statements_in_another_function_do_not_fit)
{
    assert_int_equal(line_in("kernel void other(global float *out, global float *in)\n"
                             "{\n    int i = get_global_id(0);\n    out[i] = in[i + 4];\n}\n",
                             source, 5, 14),
                     0);
}

TEST(a_file_of_placeholders_fits_nothing)
{
    assert_int_equal(line_in("%s\n", source, 5, 14), 0);
    assert_int_equal(line_in("${a}\n${b}\n${c}\n", source, 5, 14), 0);
    assert_int_equal(line_in("printf(\"%s %s %s\", a, b, c);", source, 5, 0), 0);
}

TEST(two_copies_are_a_tie)
{
    struct strbuf twice = {0};
    strbuf_printf(&twice, "%s// again\n%s", source, source);
    assert_int_equal(line_in(unit_take(&twice), source, 5, 14), -1);
}

TEST(a_line_that_is_made_of_several_needs_its_column)
{
    const char *joined = "kernel void clear(global int *cells) { cells[99] = 0; }";
    const char *file = "\"kernel void clear(global int *cells) {\"\n\" cells[99] = 0; }\"\n";
    assert_int_equal(line_in(file, joined, 1, 40), 2);
    assert_int_equal(line_in(file, joined, 1, 0), 0);
}

TEST(a_place_beyond_the_source_is_none)
{
    assert_int_equal(line_in(source, source, 0, 0), 0);
    assert_int_equal(line_in(source, source, 99, 0), 0);
    assert_int_equal(line_in(source, source, 5, 999), 0);
}

TEST(a_temporary_file_in_a_log_becomes_the_source)
{
    struct strbuf log = {0};
    struct location first = build_log_rename(&log,
                                             "error: /a/kcache/tempfile_x.cl:5:3: no\n"
                                             "/tmp/comgr-1a/input/CompileSource:2:1: error: no\n"
                                             "<kernel>:5:3: warning: hm\n/mine/none.h:7:1: note: here",
                                             source);
    assert_null(first.file);
    assert_string_equal(unit_take(&log), "error: <source>:5:3: no\n<source>:2:1: error: no\n"
                                         "<kernel>:5:3: warning: hm\n/mine/none.h:7:1: note: here");
}
