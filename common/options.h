/* The options of options.def: their values, and their descriptions for help text and logs. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/strbuf.h"

/* The launcher sets this variable when it will itself show the complaints about options. */
#define OPTIONS_SHOWN_BY_LAUNCHER "_CLBLAME_COMPLAINTS_BY_LAUNCHER"

enum option_type { OPTION_SWITCH, OPTION_SECONDS, OPTION_STATUS, OPTION_NUMBER, OPTION_PATH, OPTION_STRING };

typedef bool option_SWITCH;
typedef uint64_t option_SECONDS; /* in nanoseconds */
typedef uint64_t option_STATUS;  /* 0 for off */
typedef uint64_t option_NUMBER;
typedef const char *option_PATH; /* NULL for off */
typedef const char *option_STRING;

struct options {
#define OPTION(type, field, ...) option_##type field;
#include "common/options.def"
#undef OPTION
};

enum option_id {
#define OPTION(type, field, ...) OPTION_ID_##field,
#include "common/options.def"
#undef OPTION
    OPTION_COUNT
};

struct option_info {
    enum option_type type;
    size_t offset;
    const char *variable, *flag, *value_name, *fallback, *help;
};

extern const struct option_info option_table[OPTION_COUNT];
extern struct options options;
/* The text of each option that the user set validly, else NULL. */
extern const char *options_given[OPTION_COUNT];

/* Stores value in into. Returns NULL, or on a bad value what was expected: "a number of seconds". */
const char *options_parse(const struct option_info *option, const char *value, struct options *into);

/* Fills `options` from an environment. Each unknown or malformed variable adds a line to complaints,
 * ended by a NUL. */
void options_load(char *const *environment, struct strbuf *complaints);

#endif
