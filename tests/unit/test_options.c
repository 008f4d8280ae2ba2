#include "unit.h"

#include "common/clock.h"
#include "common/options.h"
#include "common/phrase.h"

static const char *load_all(char *const *environment)
{
    struct strbuf complaints = {0};
    options_load(environment, &complaints);
    return unit_take(&complaints);
}

/* Returns the complaints. */
#define load(...) load_all((char *[]){__VA_ARGS__, NULL})

TEST(every_default_is_valid)
{
    struct options parsed;
    for (const struct option_info *option = option_table; option < option_table + OPTION_COUNT; option++)
        assert_null(option->fallback ? options_parse(option, option->fallback, &parsed) : NULL);
    assert_string_equal(load_all(NULL), "");
    assert_string_equal(options.log, "clblame.%e.%p.log");
    assert_int_equal(options.hang, 30 * SECOND);
    assert_false(options.json || options.sync || options.exitcode || options_given[OPTION_ID_log]);
}

TEST(switches)
{
    assert_string_equal(load("CLBLAME_SYNC=Yes", "CLBLAME_TRACE=TRUE", "CLBLAME_BOUNDS=off", "PATH=/"), "");
    assert_true(options.sync && options.trace && !options.bounds);
    assert_string_equal(options_given[OPTION_ID_sync], "Yes");
    assert_contains(load("CLBLAME_SYNC=2"), "CLBLAME_SYNC=\"2\" is ignored: expected 1 or 0");
    assert_false(options.sync || options_given[OPTION_ID_sync]);
}

TEST(seconds)
{
    assert_string_equal(load("CLBLAME_HANG_SECONDS=.25", "CLBLAME_REWRITE_SECONDS=2.0000000019"), "");
    assert_int_equal(options.hang, 250 * MILLISECOND);
    assert_int_equal(options.rewrite, 2 * SECOND + 1);
    assert_string_equal(load("CLBLAME_HANG_SECONDS=off"), "");
    assert_int_equal(options.hang, 0);
}

TEST(a_bad_number_leaves_the_default)
{
    static const char *const bad[] = {"-1", "1,5", "5s", ".", "1e3", "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        struct phrase entry = phrase_printf("CLBLAME_HANG_SECONDS=%s", bad[i]);
        assert_contains(load(entry.string), "expected a number of seconds");
        assert_int_equal(options.hang, 30 * SECOND);
    }
}

TEST(the_ranges_of_whole_numbers)
{
    assert_string_equal(load("CLBLAME_EXITCODE=255", "CLBLAME_LAUNCH=5000000000"), "");
    assert_int_equal(options.exitcode, 255);
    assert_int_equal(options.launch, 5000000000);
    assert_contains(load("CLBLAME_EXITCODE=256"), "from 1 to 255");
    assert_contains(load("CLBLAME_LAUNCH=0"), "from 1 up");
    assert_contains(load("CLBLAME_LAUNCH=1.5"), "a whole number");
    assert_contains(load("CLBLAME_LAUNCH=18446744073709551617"), "a whole number");
}

TEST(a_path_is_no_switch)
{
    assert_contains(load("CLBLAME_JSON=1"), "expected a file name");
    assert_string_equal(load("CLBLAME_LOG=off", "CLBLAME_JSON=a b=c", "CLBLAME_LIMITS_DEVICE=off"), "");
    assert_null(options.log);
    assert_string_equal(options.json, "a b=c");
    assert_string_equal(options.limits_device, "off");
}

TEST(an_empty_value_is_as_good_as_none)
{
    assert_string_equal(load("CLBLAME_LOG=", "CLBLAME_SYNC"), "");
    assert_string_equal(options.log, "clblame.%e.%p.log");
}

TEST(an_unknown_name_gets_a_suggestion)
{
    assert_contains(load("CLBLAME_BOUND=1"), "expected CLBLAME_BOUNDS, perhaps");
    assert_contains(load("CLBLAME_bounds=1"), "expected CLBLAME_BOUNDS, perhaps");
    assert_false(options.bounds);
    assert_contains(load("CLBLAME_EVERYTHING=1"), "one of CLBLAME_LOG, CLBLAME_JSON");
}
