#include "unit.h"

#include "common/clock.h"
#include "common/phrase.h"

static const char *through(void (*add)(struct strbuf *, const char *), const char *string)
{
    struct strbuf text = {0};
    add(&text, string);
    return unit_take(&text);
}

TEST(an_empty_text_is_a_string)
{
    struct strbuf text = {0};
    assert_string_equal(strbuf_string(&text), "");
    STRBUF_EACH (line, &text)
        fail_msg("an empty text has the line \"%s\"", line);
}

TEST(it_stays_terminated_at_every_length)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < 5000; i++) {
        if (i % 2)
            strbuf_printf(&text, "%zu", i % 10);
        else
            strbuf_append(&text, &"0123456789"[i % 10], 1);
        assert_int_equal(strlen(text.bytes), i + 1);
    }
    for (size_t i = 0; i < text.length; i++)
        assert_int_equal(text.bytes[i], '0' + i % 10);
    strbuf_free(&text);
}

TEST(out_of_memory_keeps_what_it_has)
{
    for (size_t huge = SIZE_MAX; huge >= SIZE_MAX / 2; huge /= 2) {
        struct strbuf text = {0};
        strbuf_add(&text, "kept");
        strbuf_append(&text, "", huge);
        strbuf_add(&text, " and no more");
        assert_true(text.cut);
        assert_string_equal(unit_take(&text), "kept");
    }
}

TEST(lines_may_be_empty)
{
    struct strbuf text = {0}, seen = {0};
    strbuf_printf(&text, "one%c%cthree%c", 0, 0, 0);
    STRBUF_EACH (line, &text)
        strbuf_printf(&seen, "[%s]", line);
    assert_string_equal(unit_take(&seen), "[one][][three]");
    strbuf_free(&text);
}

TEST(plain_text_cannot_forge_a_line_or_steer_a_terminal)
{
    assert_string_equal(through(strbuf_add_plain, "a\nb\r\x1b[2J\x7f\tc"), "a\\x0ab\\x0d\\x1b[2J\\x7f\tc");
    assert_string_equal(through(strbuf_add_plain, "\xc2\x9b"), "\\xc2\\x9b");
    assert_string_equal(through(strbuf_add_plain, "größe 日本 😀 %s"), "größe 日本 😀 %s");
}

TEST(bad_utf8_is_spelled_out)
{
    assert_string_equal(through(strbuf_add_plain, "\xc0\xaf"), "\\xc0\\xaf");
    assert_string_equal(through(strbuf_add_plain, "\xe0\x80\xaf"), "\\xe0\\x80\\xaf");
    assert_string_equal(through(strbuf_add_plain, "\xed\xa0\x80"), "\\xed\\xa0\\x80");
    assert_string_equal(through(strbuf_add_plain, "\xf4\x90\x80\x80"), "\\xf4\\x90\\x80\\x80");
    assert_string_equal(through(strbuf_add_plain, "cut \xe6\x97"), "cut \\xe6\\x97");
}

TEST(json_strings)
{
    assert_string_equal(through(strbuf_add_json, ""), "\"\"");
    assert_string_equal(through(strbuf_add_json, "\"\\\n\x7f é"), "\"\\\"\\\\\\u000a\\u007f é\"");
    assert_string_equal(through(strbuf_add_json, "a\xffz"), "\"a\\ufffdz\"");
}

TEST(shell_words)
{
    assert_string_equal(through(strbuf_add_shell_word, "--size=4,5/x.y"), "--size=4,5/x.y");
    assert_string_equal(through(strbuf_add_shell_word, ""), "''");
    assert_string_equal(through(strbuf_add_shell_word, "$(id) *"), "'$(id) *'");
    assert_string_equal(through(strbuf_add_shell_word, "it's"), "'it'\\''s'");
}

TEST(bytes)
{
    assert_string_equal(phrase_bytes(1).string, "1 byte");
    assert_string_equal(phrase_bytes(1048575).string, "1048575 bytes");
    assert_string_equal(phrase_bytes(1048576).string, "1048576 bytes (1.0 MiB)");
    assert_string_equal(phrase_bytes(150109880320).string, "150109880320 bytes (139.8 GiB)");
    assert_string_equal(phrase_bytes(UINT64_MAX).string, "18446744073709551615 bytes (16.0 EiB)");
}

TEST(seconds_sizes_and_counts)
{
    assert_string_equal(phrase_seconds(2449 * MILLISECOND).string, "2.4 s");
    assert_string_equal(phrase_seconds(9950 * MILLISECOND).string, "10.0 s");
    assert_string_equal(phrase_sizes((size_t[]){64, 8, 1}, 2).string, "64 x 8");
    assert_string_equal(phrase_count(0, "buffer").string, "0 buffers");
    assert_string_equal(phrase_count(1, "launch").string, "1 launch");
    assert_string_equal(phrase_count(2, "launch").string, "2 launches");
}

TEST(a_phrase_is_cut_to_fit)
{
    struct phrase phrase = phrase_printf("%500s", "x");
    assert_int_equal(strlen(phrase.string), sizeof phrase.string - 1);
}

TEST(distance)
{
    assert_int_equal(edit_distance("Scatter", "sCATTER"), 0);
    assert_int_equal(edit_distance("kitten", "sitting"), 3);
    assert_int_equal(edit_distance("", "four"), 4);
    assert_int_equal(edit_distance("four", ""), 4);
    char *long_name = memset(unit_alloc(1000), 'a', 999);
    assert_int_equal(edit_distance(long_name, long_name), 0);
}
