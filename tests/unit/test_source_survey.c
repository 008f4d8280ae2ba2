#include "unit.h"

#include "model/source_survey.h"

#include <string.h>

static const struct strbuf *text_of(const char *source)
{
    struct strbuf *text = unit_alloc(sizeof *text);
    *text = (struct strbuf){.bytes = (char *)source, .length = strlen(source)};
    return text;
}

TEST(a_type_is_a_struct_or_stands_for_one_built_in_type)
{
    const struct strbuf *text =
        text_of("typedef struct { int a; } one; typedef struct tag two; typedef double real;\n"
                "typedef struct { char c; } __attribute__((packed)) three;\n"
                "#if A\ntypedef int either;\n#else\ntypedef long either;\n#endif\n");
    const char *const structs[] = {"one", "two*", "three", "struct any"};
    for (size_t i = 0; i < sizeof structs / sizeof *structs; i++)
        assert_true(source_survey_type(text, structs[i]).is_struct);
    assert_string_equal(source_survey_type(text, "real*").alias.string, "double");
    assert_string_equal(source_survey_type(text, "either").alias.string, "");
    assert_false(source_survey_type(text, "real").is_struct);
    assert_false(source_survey_type(&(struct strbuf){0}, "one").is_struct);
}

TEST(the_largest_private_array_is_estimated_through_macros)
{
    assert_int_equal(source_survey_largest_array(text_of("{ float a[100], b[2]; return a[900]; }")), 400);
    assert_int_equal(source_survey_largest_array(text_of("#define N (1 << 10)\n{ int a[N][3]; }")), 12288);
    assert_int_equal(source_survey_largest_array(text_of("-DN=50 { double a[N]; }")), 400);
    assert_int_equal(source_survey_largest_array(text_of("local int a[999]; constant int b[999];")), 0);
    assert_int_equal(source_survey_largest_array(text_of("#define N N\n; [ int a[N")), 4);
    assert_int_equal(source_survey_largest_array(&(struct strbuf){0}), 0);
}
