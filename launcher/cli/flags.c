#include "cli/flags.h"

#include "cli/messages.h"
#include "common/phrase.h"

#include <ctype.h>
#include <limits.h>

enum { NEAR_ENOUGH = 3 };

const struct flag_info flag_table[] = {
#define FLAG(field, ...) {offsetof(struct flags, field), __VA_ARGS__},
#include "cli/flags.def"
#undef FLAG
};
const size_t flag_count = COUNT_OF(flag_table);

/* The flag of one command that is closest to a name. */
struct match {
    unsigned distance;
    const char *flag, *value_name, **slot;
    const struct option_info *option; /* if the library's parser knows the values */
};

static void consider(struct match *best, const char *name, struct match other)
{
    other.distance = edit_distance(name, other.flag);
    if (other.distance < best->distance)
        *best = other;
}

static struct match find(struct flags *flags, const char *name)
{
    struct match best = {UINT_MAX};
    for (int i = 0; flags->command == RUN && i < OPTION_COUNT; i++) {
        const struct option_info *option = &option_table[i];
        consider(&best, name,
                 (struct match){0, option->flag, option->value_name, &flags->library[i], option});
    }
    for (const struct flag_info *own = flag_table; own < flag_table + flag_count; own++) {
        const char **slot = (const char **)((char *)flags + own->offset);
        const struct option_info *like = slot == &flags->exitcode ? &option_table[OPTION_ID_exitcode] : NULL;
        if (own->commands & flags->command)
            consider(&best, name, (struct match){0, own->flag, own->value_name, slot, like});
    }
    return best;
}

/* Returns NULL, or what was expected. */
static const char *check(const struct flags *flags, const struct match *match, const char *value)
{
    if (match->option)
        return options_parse(match->option, value, &(struct options){0});
    if (match->slot != &flags->color)
        return NULL;
    bool known =
        strcasecmp(value, "auto") == 0 || strcasecmp(value, "always") == 0 || strcasecmp(value, "never") == 0;
    return known ? NULL : "auto, always or never";
}

static void take_flag(struct flags *flags, const char *word)
{
    if (strcmp(word, "-h") == 0)
        word = "--help";
    const char *equals = strchr(word, '='), *start = word + strspn(word, "-");
    struct phrase name = phrase_printf("%.*s", (int)strcspn(start, "="), start);
    struct match match = find(flags, name.string);
    if (match.distance >= NEAR_ENOUGH)
        message_exit("unknown option %s; clblame --help lists those of each command", word);
    if (match.distance || start != word + 2)
        message_exit("unknown option %s; did you mean --%s?", word, match.flag);
    /* Never the next word: in "--log ./program" that would write into the program. */
    if (match.value_name && !(equals && equals[1]))
        message_exit("--%s needs a value, as in --%s=%s", match.flag, match.flag, match.value_name);
    if (equals && !match.value_name && !match.option)
        message_exit("--%s takes no value", match.flag);
    const char *before = *match.slot;
    *match.slot = equals ? equals + 1 : "1";
    if (before && match.slot == &flags->library[OPTION_ID_source_path]) {
        struct strbuf list = {0};
        strbuf_printf(&list, "%s:%s", before, *match.slot);
        *match.slot = allocated(list.bytes);
    }
    const char *expected = check(flags, &match, *match.slot);
    if (expected)
        message_exit("%s: expected %s", word, expected);
}

/* Not "-", which is standard input, nor "-5", which is an error code. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]);
}

/* Sets the command, and returns the place of its name, or NULL if a program is to be run. */
static char **find_command(struct flags *flags, char **word)
{
    while (*word && is_flag(*word) && strcmp(*word, "--") != 0)
        word++;
    flags->command = !*word                          ? RUN
                     : strcmp(*word, "report") == 0  ? REPORT
                     : strcmp(*word, "explain") == 0 ? EXPLAIN
                                                     : RUN;
    return flags->command == RUN ? NULL : word;
}

void flags_parse(struct flags *flags, char **arguments)
{
    *flags = (struct flags){.words = arguments};
    char **name = find_command(flags, arguments), **kept = arguments;
    bool only_words = false;
    for (char **word = arguments; *word; word++) {
        if (!only_words && strcmp(*word, "--") == 0) {
            only_words = true;
        } else if (!only_words && is_flag(*word)) {
            take_flag(flags, *word);
        } else if (word != name) {
            *kept++ = *word;
            /* What follows a program's name is the program's. */
            only_words |= flags->command == RUN;
        }
    }
    *kept = NULL;
}
