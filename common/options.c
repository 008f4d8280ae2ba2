#include "common/options.h"

#include "common/clock.h"
#include "common/intern.h"
#include "common/phrase.h"

#include <string.h>
#include <strings.h>

const struct option_info option_table[OPTION_COUNT] = {
#define OPTION(type, field, ...) {OPTION_##type, offsetof(struct options, field), __VA_ARGS__},
#include "common/options.def"
#undef OPTION
};

struct options options;
const char *options_given[OPTION_COUNT];

static bool is_one_of(const char *value, const char *const words[4])
{
    for (int i = 0; i < 4; i++)
        if (strcasecmp(value, words[i]) == 0)
            return true;
    return false;
}

static bool means_on(const char *value)
{
    return is_one_of(value, (const char *const[]){"1", "yes", "on", "true"});
}

static bool means_off(const char *value)
{
    return is_one_of(value, (const char *const[]){"0", "no", "off", "false"});
}

/* Stores the number times scale. By hand, since strtod follows the program's locale. */
static bool parse_number(const char *value, uint64_t scale, uint64_t least, uint64_t most, uint64_t *into)
{
    uint64_t whole = 0, fraction = 0;
    unsigned digits = 0;
    for (; *value >= '0' && *value <= '9' && whole <= most; value++, digits++)
        whole = whole * 10 + (*value - '0');
    if (*value == '.' && scale > 1) {
        uint64_t place = scale;
        for (value++; *value >= '0' && *value <= '9'; value++, digits++)
            fraction += (*value - '0') * (place /= 10);
    }
    if (*value || !digits || whole < least || whole > most)
        return false;
    *into = whole * scale + fraction;
    return true;
}

const char *options_parse(const struct option_info *option, const char *value, struct options *into)
{
    void *field = (char *)into + option->offset;
    const char *number = means_off(value) ? "0" : value;
    switch (option->type) {
    case OPTION_SWITCH:
        if (!means_on(value) && !means_off(value))
            return "1 or 0, yes or no, on or off, true or false";
        *(bool *)field = means_on(value);
        return NULL;
    case OPTION_SECONDS:
        return parse_number(number, SECOND, 0, 1000000000, field) ? NULL
                                                                  : "a number of seconds, such as 30 or 0.5";
    case OPTION_STATUS:
        return parse_number(number, 1, 0, 255, field) ? NULL : "an exit status from 1 to 255, or off";
    case OPTION_NUMBER:
        return parse_number(value, 1, 1, UINT64_MAX / 16, field) ? NULL : "a whole number from 1 up";
    case OPTION_PATH:
        if (means_on(value))
            return "a file name, or off";
        *(const char **)field = means_off(value) ? NULL : intern(value);
        return NULL;
    case OPTION_STRING:
        *(const char **)field = intern(value);
        return NULL;
    }
    return NULL;
}

static const struct option_info *nearest_option(const char *name)
{
    const struct option_info *best = option_table;
    for (const struct option_info *option = best; option < option_table + OPTION_COUNT; option++)
        if (strcmp(name, option->variable) == 0 ||
            edit_distance(name, option->variable) < edit_distance(name, best->variable))
            best = option;
    return best;
}

static void load_one(const char *name, const char *value, struct strbuf *complaints)
{
    const struct option_info *option = nearest_option(name);
    const char *expected;
    if (strcmp(name, option->variable) != 0) {
        strbuf_printf(complaints, "%s is not an option and is ignored: expected ", name);
        if (edit_distance(name, option->variable) <= 2)
            strbuf_printf(complaints, "%s, perhaps", option->variable);
        else
            for (int i = 0; i < OPTION_COUNT; i++)
                strbuf_printf(complaints, "%s%s", i ? ", " : "one of ", option_table[i].variable);
    } else if (!*value) {
        return;
    } else if ((expected = options_parse(option, value, &options))) {
        strbuf_printf(complaints, "%s=\"%s\" is ignored: expected %s", name, value, expected);
    } else {
        options_given[option - option_table] = intern(value);
        return;
    }
    strbuf_append(complaints, "", 1);
}

void options_load(char *const *environment, struct strbuf *complaints)
{
    options = (struct options){0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        options_given[i] = NULL;
        if (option_table[i].fallback)
            options_parse(&option_table[i], option_table[i].fallback, &options);
    }
    for (; environment && *environment; environment++) {
        const char *entry = *environment, *equals = strchr(entry, '=');
        if (equals && strncmp(entry, "CLBLAME_", 8) == 0)
            load_one(phrase_printf("%.*s", (int)(equals - entry), entry).string, equals + 1, complaints);
    }
    /* A debugger is to stop in the enqueue, so the command must end before that returns. */
    options.sync |= options.trap && !options_given[OPTION_ID_sync];
    options.races |= options.all;
    options.uninitialized |= options.all;
    options.bounds |= options.races || options.uninitialized;
    /* Otherwise a run in which nothing was checked would pass. */
    options.bounds |= options.require_checked;
}
