#include "cli/help.h"

#include "common/phrase.h"

enum { WIDTH = 80, HELP_COLUMN = 29 };

void help_print_item(FILE *out, const char *label, int column, const char *paragraph)
{
    int used = fprintf(out, "%-*s", column, label);
    for (const char *word = paragraph; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (used > column && used + 1 + length > WIDTH)
            used = fprintf(out, "\n%*s", column, "") - 1;
        used += fprintf(out, "%s%.*s", used > column ? " " : "", length, word);
        word += length;
    }
    fputc('\n', out);
}

static void print_flag(FILE *out, const char *flag, const char *value_name, const char *help)
{
    struct phrase label =
        phrase_printf("  --%s%s%s", flag, value_name ? "=" : "", value_name ? value_name : "");
    help_print_item(out, label.string, HELP_COLUMN, help);
}

static void print_option(FILE *out, const struct option_info *option)
{
    struct strbuf help = {0};
    strbuf_printf(&help, "%s (%s", option->help, option->variable);
    if (option->value_name && option->fallback)
        strbuf_printf(&help, "; default %s", option->fallback);
    strbuf_add(&help, ")");
    print_flag(out, option->flag, option->value_name, strbuf_string(&help));
    strbuf_free(&help);
}

static void print_own_flags(FILE *out, const char *heading, bool for_running)
{
    fprintf(out, "\n%s:\n", heading);
    for (const struct flag_info *own = flag_table; own < flag_table + flag_count; own++)
        if ((bool)(own->commands & RUN) == for_running)
            print_flag(out, own->flag, own->value_name, own->help);
}

void help_print_usage(FILE *out)
{
    fputs("Usage: clblame [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
          "       clblame report [OPTION...] LOG...\n"
          "       clblame explain [RULE | CODE | ERROR_NAME]...\n",
          out);
}

void help_print(FILE *out)
{
    help_print_usage(out);
    fputs("\n"
          "Runs an OpenCL program, and names the call that really caused a late error such\n"
          "as CL_OUT_OF_RESOURCES (-5). \"report\" merges the findings of JSON logs, given as\n"
          "files, folders, or - for standard input. \"explain\" says what a rule or an error\n"
          "means; alone, it lists them.\n"
          "\n"
          "Options for running a program, each with the variable that it sets:\n",
          out);
    for (int i = 0; i < OPTION_COUNT; i++)
        print_option(out, &option_table[i]);
    print_own_flags(out, "Options for running and for report", true);
    print_own_flags(out, "Options for report", false);
}
