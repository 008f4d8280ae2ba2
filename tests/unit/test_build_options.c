#include "unit.h"

#include "common/build_options.h"
#include "common/include_search.h"

/* Each option as LETTER[TEXT]. */
static const char *split(const char *options)
{
    struct strbuf seen = {0};
    for (struct build_option option = {0}; build_options_next(&options, &option);)
        strbuf_printf(&seen, "%.1s[%s]", &option.letter, strbuf_string(&option.text));
    return unit_take(&seen);
}

TEST(a_value_is_attached_or_is_the_next_word)
{
    assert_string_equal(split(" -DA=1\t-D B\r\n-UC -I -w -Ix -w - "), "D[A=1]D[B]U[C]I[-w]I[x][-w][-]");
    assert_string_equal(split("-w -I"), "[-w]");
    assert_string_equal(split(" "), "");
}

TEST(double_quotes_hold_a_word_together)
{
    assert_string_equal(split("-I \"a b\" -I\"c d\"/e -DV=\"1 + 2\""), "I[a b]I[c d/e]D[V=1 + 2]");
    assert_string_equal(split("\"\" -I \"open end"), "[]I[open end]");
}

TEST(a_single_quote_is_an_ordinary_character)
{
    assert_string_equal(split("-DLETTER='a' -I it's -I 'q'"), "D[LETTER='a']I[it's]I['q']");
}

TEST(a_backslash_keeps_only_a_quote_or_a_space)
{
    assert_string_equal(split("-DS=\\\"x\\\" -Ia\\ b -DN='\\n' \\"), "D[S=\"x\"]I[a b]D[N='\\n'][\\]");
}

static bool note_file(void *tried, const char *path)
{
    strbuf_printf(tried, "%s|", path);
    return strncmp(path, "hit/", 4) == 0;
}

static bool note_header(void *tried, const char *name)
{
    strbuf_printf(tried, "header %s|", name);
    return false;
}

static const char *places(const char *options, const char *name, const char *beside)
{
    struct strbuf tried = {0};
    if (include_search_find(&(struct include_search){options, note_file, note_header, &tried}, name, beside))
        strbuf_add(&tried, "found");
    return unit_take(&tried);
}

TEST(the_order_of_the_search)
{
    assert_string_equal(places("-Ia -D -Ino -I \"b c\"", "x.h", "src/k.cl"),
                        "header src/x.h|src/x.h|header x.h|a/x.h|b c/x.h|x.h|");
    assert_string_equal(places("-Ia -Ihit -Ib", "x.h", NULL), "header x.h|a/x.h|hit/x.h|found");
    assert_string_equal(places("-Ia", "/x.h", "src/k.cl"), "/x.h|");
}
