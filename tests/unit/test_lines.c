#include "unit.h"

#include "common/text_file.h"

/* Each line as NUMBER:TEXT|, or the reason for failing. */
static const char *listed(struct text_file *lines, const char *failure)
{
    struct strbuf seen = {0};
    for (const char *line; !failure && (line = text_file_next(lines));)
        strbuf_printf(&seen, "%u:%s|", lines->number, line);
    text_file_close(lines);
    return failure ? failure : unit_take(&seen);
}

static const char *of_bytes(const char *bytes, size_t size)
{
    struct text_file lines;
    return listed(&lines, text_file_from_bytes(&lines, bytes, size));
}

static const char *of_file(const char *path)
{
    struct text_file lines;
    return listed(&lines, text_file_open(&lines, path));
}

#define assert_reads(literal, expected) assert_string_equal(of_bytes(literal, sizeof(literal) - 1), expected)

TEST(line_ends)
{
    assert_reads("", "");
    assert_reads("x\n\ny", "1:x|2:|3:y|");
    assert_reads("x\r\n\r\ny\r\n", "1:x|2:|3:y|");
    assert_reads("x\r\ry\r", "1:x|2:|3:y|");
    assert_reads("x\r\r\ny\r\r\n", "1:x|2:y|");
    assert_reads("x\r\n\x1a", "1:x|2:|");
}

TEST(blanks_around_a_line_go)
{
    assert_reads(" \t x  y \t\n\xc2\xa0z\xc2\xa0w\xc2\xa0", "1:x  y|2:z w|");
}

TEST(byte_order_marks_go_from_joined_files_too)
{
    assert_reads("\xef\xbb\xbfx\n\xef\xbb\xbfy", "1:x|2:y|");
}

TEST(colour_codes_go)
{
    assert_reads("\x1b[1;32mx\x1b[0m \x1b[my [32m 32m", "1:x y [32m 32m|");
}

TEST(what_goes_cannot_hide_something_else)
{
    assert_reads("x\xc2\xef\xbb\xbf\xa0y\xef\x1b[0m\xbb\xbf", "1:x y|");
}

TEST(utf16)
{
    assert_reads("\xff\xfex\0\r\0\n\0\xe9\0\x3d\xd8\x00\xde", "1:x|2:é😀|");
    assert_reads("\xfe\xff\0x\0\n\x65\xe5", "1:x|2:日|");
    assert_reads("\xff\xfex\0y", "1:x|");
}

TEST(damaged_utf16_loses_only_the_damage)
{
    assert_reads("\xff\xfex\0\x3d\xd8y\0\x00\xdez\0\x3d\xd8", "1:xyz|");
}

TEST(long_utf16)
{
    struct strbuf bytes = {0}, expected = {0};
    strbuf_add(&bytes, "\xfe\xff");
    strbuf_add(&expected, "1:");
    for (int i = 0; i < 9000; i++) {
        strbuf_add(&bytes, "\x65\xe5\xd8\x3d\xde\x01");
        strbuf_add(&expected, "日😁");
    }
    strbuf_add(&expected, "|");
    assert_string_equal(of_bytes(bytes.bytes, bytes.length), unit_take(&expected));
    strbuf_free(&bytes);
}

TEST(utf16_without_a_mark)
{
    assert_reads("x\0y\0\n\0z\0", "1:xy|2:z|");
    assert_reads("\0x\0y\0\n\0z", "1:xy|2:z|");
}

TEST(a_binary_file_is_refused_but_padding_is_not)
{
    assert_reads("\177ELF\2\1\1\0\0\0\3", "it is not a text file: it has NUL bytes");
    assert_reads("x\n\0\0\0", "1:x|");
}

TEST(files)
{
    assert_string_equal(of_file(unit_file("x\ny\n", 4)), "1:x|2:y|");
    assert_string_equal(of_file("/nonexistent/file"), "No such file or directory");
    assert_string_equal(of_file("/"), "Is a directory");
}

TEST(the_largest_file)
{
    char *padded = memcpy(unit_alloc(TEXT_FILE_LARGEST + 1), "x", 2);
    assert_string_equal(of_file(unit_file(padded, TEXT_FILE_LARGEST)), "1:x|");
    assert_string_equal(of_file(unit_file(padded, TEXT_FILE_LARGEST + 1)), "it is larger than 16 MiB");
}
