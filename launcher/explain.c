/* clblame explain: what a rule or an error code means, and what to try. */
#include "cli/help.h"
#include "cli/messages.h"
#include "commands.h"
#include "common/cl_names.h"
#include "common/rules.h"

#include <stdlib.h>
#include <strings.h>

enum { NEAR_ENOUGH = 4, FIELD_COLUMN = 9, RULE_COLUMN = 21 };

static const struct causes {
    cl_int code;
    const enum rule *rules; /* ended by RULE_COUNT */
} cause_table[] = {
#define CAUSES(code, ...) {code, (const enum rule[]){__VA_ARGS__, RULE_COUNT}},
#include "causes.def"
#undef CAUSES
};

static void list_rule(enum rule rule)
{
    help_print_item(stdout, phrase_printf("  %s", rule_table[rule].id).string, RULE_COLUMN,
                    rule_table[rule].meaning);
}

static void list_all(void)
{
    puts("Rules:");
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        list_rule(rule);
    puts("\nError codes:");
    for (size_t i = 0; i < names_error_count; i++)
        printf("  %5d  %s\n", names_errors[i].code, names_errors[i].name);
}

static void explain_rule(enum rule rule)
{
    struct strbuf codes = {0};
    for (const struct causes *causes = cause_table; causes < cause_table + COUNT_OF(cause_table); causes++)
        for (const enum rule *cause = causes->rules; *cause != RULE_COUNT; cause++)
            if (*cause == rule)
                strbuf_printf(&codes, "%s%s", codes.length ? ", " : "", names_error(causes->code).string);
    puts(rule_table[rule].id);
    help_print_item(stdout, "  means:", FIELD_COLUMN, rule_table[rule].meaning);
    help_print_item(stdout, "  try:", FIELD_COLUMN, rule_table[rule].advice);
    if (codes.length)
        help_print_item(stdout, "  codes:", FIELD_COLUMN, codes.bytes);
    strbuf_free(&codes);
}

static void explain_error(const struct error_info *error)
{
    puts(names_error(error->code).string);
    help_print_item(stdout, "  means:", FIELD_COLUMN, error->meaning);
    help_print_item(stdout, "  try:", FIELD_COLUMN, error->advice);
    for (const struct causes *causes = cause_table; causes < cause_table + COUNT_OF(cause_table); causes++) {
        if (causes->code != error->code)
            continue;
        puts("\nRun clblame -- PROGRAM to find the call. What it may report:");
        for (const enum rule *cause = causes->rules; *cause != RULE_COUNT; cause++)
            list_rule(*cause);
    }
}

/* Programs print -5 as 4294967291 and 0xfffffffb too, and people leave out the sign. */
static bool parse_code(const char *word, cl_int *code)
{
    char *end;
    long long number = strtoll(word, &end, strncasecmp(word, "0x", 2) == 0 ? 16 : 10);
    if (end == word || *end || number < INT32_MIN || number > UINT32_MAX)
        return false;
    *code = (cl_int)(number > 0 && number <= INT32_MAX ? -number : number);
    return true;
}

/* Case does not matter, nor does the CL_ that pyopencl leaves out. */
static unsigned distance_to_error(const char *word, const struct error_info *error)
{
    bool bare = strncasecmp(word, "CL_", 3) != 0 && strncmp(error->name, "CL_", 3) == 0;
    return edit_distance(word, error->name + (bare ? 3 : 0));
}

static bool explain_name(const char *word)
{
    const struct error_info *error = names_errors;
    for (size_t i = 1; i < names_error_count; i++)
        if (distance_to_error(word, &names_errors[i]) < distance_to_error(word, error))
            error = &names_errors[i];
    enum rule rule = rule_nearest(word);
    unsigned to_rule = edit_distance(word, rule_table[rule].id), to_error = distance_to_error(word, error);
    if (!to_rule)
        explain_rule(rule);
    else if (!to_error)
        explain_error(error);
    else if ((to_rule < to_error ? to_rule : to_error) < NEAR_ENOUGH)
        message_print("no rule or error is called \"%s\"; did you mean %s?", word,
                      to_rule < to_error ? rule_table[rule].id : error->name);
    else
        message_print("no rule or error is called \"%s\"; clblame explain lists them", word);
    return !to_rule || !to_error;
}

static bool explain(const char *word)
{
    cl_int code;
    if (!parse_code(word, &code))
        return explain_name(word);
    const struct error_info *error = names_find_error(code);
    if (error)
        explain_error(error);
    else
        message_print(
            "%d is not a code that clblame knows; it may belong to an extension (see CL/cl_ext.h) or to a "
            "library on top of OpenCL",
            code);
    return error != NULL;
}

int command_explain(const struct flags *flags)
{
    bool known = true;
    if (!*flags->words)
        list_all();
    for (char **word = flags->words; *word; word++) {
        if (word != flags->words)
            putchar('\n');
        known &= explain(*word);
    }
    return known ? 0 : EXIT_TROUBLE;
}
