#include "unit.h"

#include "common/phrase.h"
#include "model/limits.h"

static const char two_devices[] = "#PLATFORMS  1\n"
                                  "  CL_PLATFORM_NAME  Example\n"
                                  "\n"
                                  "[EX/*]  #DEVICES  2\n"
                                  "[EX/0]    CL_DEVICE_NAME                 Small Card\n"
                                  "[EX/0]    CL_DEVICE_VERSION              OpenCL 1.2 Example\n"
                                  "[EX/0]    CL_DEVICE_MAX_WORK_ITEM_SIZES  256 128 64\n"
                                  "[EX/0]    CL_DEVICE_GLOBAL_MEM_SIZE      8589934592\n"
                                  "[EX/0]    CL_DEVICE_IMAGE_SUPPORT        CL_FALSE\n"
                                  "[EX/0]    CL_DEVICE_LOCAL_MEM_SIZE       16384\n"
                                  "[EX/1]    CL_DEVICE_NAME                 Large Card\n"
                                  "[EX/1]    CL_DEVICE_VERSION              OpenCL 3.0\n"
                                  "[EX/1]    CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT  CL_TRUE\n"
                                  "[EX/1]    CL_DEVICE_MAX_SAMPLERS         <query:7: get it : error -30>\n"
                                  "[EX/1]    CL_DEVICE_LOCAL_MEM_SIZE       0x10000\n";

static struct limits_list list;

/* Fills the list, and returns the complaints. */
static const char *parse(const char *content, const char *only)
{
    struct text_file lines;
    struct strbuf complaints = {0};
    assert_null(text_file_from_bytes(&lines, content, strlen(content)));
    limits_parse(&lines, "card.txt", only, &list, &complaints);
    text_file_close(&lines);
    return unit_take(&complaints);
}

static const char *repeated(const char *lines, int times)
{
    struct strbuf content = {0};
    for (int i = 0; i < times; i++)
        strbuf_add(&content, lines);
    return unit_take(&content);
}

static void assert_two_devices(const char *content)
{
    assert_string_equal(parse(content, NULL), "");
    assert_int_equal(list.count, 2);
    const struct limits *small = &list.at[0], *large = &list.at[1];
    assert_string_equal(small->name, "Small Card");
    assert_true(small->from_file && small->version == 120);
    assert_true(small->images == SUPPORT_NO && small->non_uniform == SUPPORT_NO);
    assert_memory_equal(small->work_items, ((uint64_t[]){256, 128, 64}), sizeof small->work_items);
    assert_int_equal(small->global_memory, 8589934592);
    assert_int_equal(small->local_memory, 16384);
    assert_string_equal(large->name, "Large Card");
    assert_true(large->images == SUPPORT_UNKNOWN && large->non_uniform == SUPPORT_YES);
    assert_true(large->samplers == 0 && large->global_memory == 0);
    assert_int_equal(large->local_memory, 65536);
}

TEST(each_device_has_its_own_limits)
{
    assert_two_devices(two_devices);
}

TEST(pasted_into_an_email)
{
    static const char *const margins[] = {"> ", ">> > ", "\t", "| ", "\xc2\xa0\xc2\xa0"};
    for (size_t i = 0; i < COUNT_OF(margins); i++) {
        struct strbuf mail = {0};
        strbuf_add(&mail, "\xef\xbb\xbfHere it is:\r\nme@box:~$ clinfo --raw\r\n");
        for (const char *line = two_devices; *line; line = strchr(line, '\n') + 1)
            strbuf_printf(&mail, "%s%.*s \r\n", margins[i], (int)strcspn(line, "\n"), line);
        assert_two_devices(unit_take(&mail));
    }
}

TEST(devices_without_names_are_kept_apart)
{
    assert_string_equal(parse("[EX/0] CL_DEVICE_MAX_SAMPLERS 16\n[EX/1] CL_DEVICE_MAX_SAMPLERS 32\n", NULL),
                        "");
    assert_true(list.count == 2 && list.at[0].samplers == 16 && list.at[1].samplers == 32);
}

TEST(narrowed_by_name)
{
    assert_string_equal(parse(two_devices, "large"), "");
    assert_int_equal(list.count, 1);
    assert_int_equal(list.at[0].local_memory, 65536);
    assert_string_equal(
        parse(two_devices, "Huge"),
        "card.txt: no device's name contains \"Huge\"; the file has \"Small Card\" \"Large Card\"\n");
    assert_int_equal(list.count, 0);
}

TEST(a_file_of_no_use_says_why)
{
    assert_contains(parse("", NULL), "the file is empty");
    assert_contains(parse(" \n\n", NULL), "the file is empty");
    assert_contains(parse("Number of platforms  1\n  Device Name  Card\n", NULL), "run clinfo --raw instead");
    assert_contains(parse("CL_DEVICE_NAME Card\n", NULL), "no device limits were found");
    assert_int_equal(list.count, 0);
}

TEST(a_doubtful_number_is_named_and_not_guessed)
{
    static const char *const bad[] = {"48,000", "48 000", "49152 (48KiB)",       "-1", "4.9e4",
                                      "",       "0x",     "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        struct phrase content =
            phrase_printf("CL_DEVICE_MAX_SAMPLERS 16\nCL_DEVICE_LOCAL_MEM_SIZE %s", bad[i]);
        assert_contains(parse(content.string, NULL), "line 2: CL_DEVICE_LOCAL_MEM_SIZE is not checked");
        assert_true(list.count == 1 && list.at[0].samplers == 16 && list.at[0].local_memory == 0);
    }
    assert_string_equal(list.at[0].name, "an unnamed device");
}

TEST(a_device_may_have_other_than_three_dimensions)
{
    assert_string_equal(parse("CL_DEVICE_MAX_WORK_ITEM_SIZES 8 4 2 1", NULL), "");
    assert_int_equal(list.at[0].work_items[2], 2);
    assert_string_equal(parse("CL_DEVICE_MAX_WORK_ITEM_SIZES 8", NULL), "");
    assert_int_equal(list.at[0].work_items[1], 0);
}

TEST(devices_and_complaints_are_bounded)
{
    const char *complaints = parse(repeated("CL_DEVICE_NAME Card\nCL_DEVICE_MAX_SAMPLERS 16\n", 1000), NULL);
    assert_int_equal(list.count, LIMITS_MOST_DEVICES);
    assert_contains(complaints, "choose with CLBLAME_LIMITS_DEVICE");
    assert_in_range(strlen(complaints), 1, 2000);
    assert_in_range(strlen(parse(repeated("CL_DEVICE_MAX_SAMPLERS many\n", 1000), NULL)), 1, 2000);
}

TEST(versions)
{
    struct limits limits = {0};
    limits_set_version(&limits, "unknown");
    limits_set_version(&limits, "OpenCL -1.0");
    assert_int_equal(limits.version, 0);
    limits_set_version(&limits, "OpenCL 3.0 CUDA");
    assert_true(limits.version == 300 && limits.non_uniform == SUPPORT_UNKNOWN);
    limits_set_version(&limits, "OpenCL 2.1 AMD-APP");
    assert_true(limits.version == 210 && limits.non_uniform == SUPPORT_YES);
}
