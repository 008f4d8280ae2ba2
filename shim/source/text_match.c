#include "source/text_match.h"

enum {
    PLACEHOLDER = 1,
    SEED = 6,                 /* characters that are searched for, and that must follow a placeholder */
    LONGEST_SUBSTITUTE = 60,  /* of a placeholder */
    LEAST_MATCH = 20,         /* with the function's name */
    CONVINCING_MATCH = 300,   /* without it */
    FURTHEST_COMPARED = 20000 /* on each side */
};

/* Not isalnum, which follows the program's locale. */
static size_t name_length(const char *at)
{
    return strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static size_t length_through(const char *at, const char *ends)
{
    size_t length = strcspn(at, ends);
    return at[length] == *ends ? length + 1 : 0;
}

/* ${x}, $x, %(x)s, %s, {x} and @X@; else 0. */
static size_t placeholder_length(const char *at)
{
    if (*at != '$' && *at != '%' && *at != '{' && *at != '@')
        return 0;
    size_t name = name_length(at + 1);
    if (*at == '$')
        return at[1] == '{' ? length_through(at, "}\n") : name ? name + 1 : 0;
    if (*at != '%')
        return name && at[name + 1] == (*at == '{' ? '}' : '@') ? name + 2 : 0;
    if (at[1] != '(')
        return name == 1 && strchr("dfisu", at[1]) ? 2 : 0;
    size_t key = name_length(at + 2);
    return key && at[key + 2] == ')' && name_length(at + key + 3) ? key + 4 : 0;
}

static void start_line(struct bare_text *bare)
{
    strbuf_append(&bare->line_starts, (const char *)&(uint32_t){bare->characters.length}, sizeof(uint32_t));
}

/* Takes one step of the text into `bare`, and returns its length. */
static size_t add_step(struct bare_text *bare, const char *at, bool has_placeholders)
{
    size_t placeholder = has_placeholders ? placeholder_length(at) : 0;
    if (placeholder) {
        strbuf_append(&bare->characters, &(char){PLACEHOLDER}, 1);
        return placeholder;
    }
    if (*at == '\\')
        return at[1] && strchr("ntr", at[1]) ? 2 : 1;
    if (*at == '\n')
        start_line(bare);
    size_t kept = strcspn(at, " \t\n\r\f\v\"'\\{}$%@();/");
    if (!kept && !strchr(" \t\n\r\f\v\"'{}", *at))
        kept = 1;
    strbuf_append(&bare->characters, at, kept);
    return kept ? kept : 1;
}

static void free_bare(struct bare_text *bare)
{
    strbuf_free(&bare->characters);
    strbuf_free(&bare->line_starts);
}

static size_t line_start(const struct bare_text *bare, size_t line)
{
    uint32_t start = bare->characters.length;
    if (line <= bare->line_starts.length / sizeof start)
        memcpy(&start, bare->line_starts.bytes + (line - 1) * sizeof start, sizeof start);
    return start;
}

static unsigned line_at(const struct bare_text *bare, size_t position)
{
    size_t low = 1, high = bare->line_starts.length / sizeof(uint32_t);
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if (line_start(bare, middle) <= position)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static const char *skip_comment(const char *at)
{
    const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? end + 1 : at[0] == '/' && at[1] == '/' ? at + strcspn(at, "\n") - 1 : at;
}

/* The name in front of the last parenthesis that opens outside all braces, or `line` if the place is itself
 * outside them. */
static const char *find_heading(const char *source, const char *line, const char *place)
{
    const char *name = source, *heading = source;
    int braces = 0, parentheses = 0;
    for (const char *at = source; at < place; at = skip_comment(at) + 1) {
        size_t length = name_length(at);
        name = length ? at : name;
        at += length ? length - 1 : 0;
        if (*at == '(' && braces <= 0 && parentheses <= 0)
            heading = name;
        braces += (*at == '{') - (*at == '}');
        parentheses += (*at == '(') - (*at == ')');
    }
    return braces > 0 ? heading : line;
}

static void keep_longest_word(struct wanted_text *wanted, const char *line)
{
    for (size_t length; *line && *line != '\n'; line += length ? length : 1) {
        length = name_length(line);
        if (length > strlen(wanted->word) && length < sizeof wanted->word)
            *(char *)mempcpy(wanted->word, line, length) = '\0';
    }
}

/* Adds the source up to `end`, and returns the position of that in the bare text. */
static size_t add_until(struct bare_text *bare, const char **at, const char *end)
{
    while (*at < end)
        *at += add_step(bare, *at, false);
    size_t beyond = *at - end;
    return bare->characters.length > beyond ? bare->characters.length - beyond : 0;
}

bool text_match_prepare(struct wanted_text *wanted, const char *source, unsigned line, unsigned column)
{
    *wanted = (struct wanted_text){.is_whole_line = !column};
    const char *start = line ? source : NULL, *at = source;
    for (unsigned number = 1; start && number < line; number++)
        start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
    if (!start || column > strcspn(start, "\n"))
        return false;
    const char *place = column ? start + column - 1 : start;
    keep_longest_word(wanted, start);
    start_line(&wanted->source);
    wanted->heading = add_until(&wanted->source, &at, find_heading(source, start, place));
    wanted->start = add_until(&wanted->source, &at, place);
    wanted->end = add_until(&wanted->source, &at, place + strcspn(place, column ? ";\n" : "\n"));
    add_until(&wanted->source, &at, at + strlen(at));
    return wanted->start < wanted->end && !wanted->source.characters.cut;
}

void text_match_free(struct wanted_text *wanted)
{
    free_bare(&wanted->source);
}

/* A position in a text, and the characters that are left in the direction of the comparison. */
struct cursor {
    const char *at;
    size_t left;
};

static void advance(struct cursor *cursor, size_t count, ptrdiff_t step)
{
    cursor->at += (ptrdiff_t)count * step;
    cursor->left -= count;
}

/* Whether the two go on alike for a few characters, or up to the next placeholder. */
static bool goes_on_alike(struct cursor source, struct cursor file, ptrdiff_t step)
{
    size_t count = 0;
    for (; count < SEED && source.left && file.left && *source.at == *file.at; count++) {
        advance(&source, 1, step);
        advance(&file, 1, step);
    }
    return count == SEED || !file.left || (count && (!source.left || *file.at == PLACEHOLDER));
}

/* Moves both cursors in the direction of `step` for as long as the texts agree. */
static void compare(struct cursor *source, struct cursor *file, ptrdiff_t step)
{
    for (int steps = 0; steps < FURTHEST_COMPARED && source->left && file->left; steps++) {
        struct cursor ahead = *source, after = *file;
        advance(&after, 1, step);
        if (*file->at == *source->at) {
            advance(&ahead, 1, step);
        } else if (*file->at == PLACEHOLDER) {
            while (ahead.left && source->left - ahead.left < LONGEST_SUBSTITUTE &&
                   !goes_on_alike(ahead, after, step))
                advance(&ahead, 1, step);
            if (!goes_on_alike(ahead, after, step))
                return;
        } else {
            return;
        }
        *source = ahead;
        *file = after;
    }
}

/* The length of the match if the wanted place is at this position of the file, or 0 if it does not fit. */
static size_t measure(const struct wanted_text *wanted, const struct bare_text *file, size_t position)
{
    const struct strbuf *source = &wanted->source.characters, *text = &file->characters;
    struct cursor ahead = {source->bytes + wanted->start, source->length - wanted->start};
    compare(&ahead, &(struct cursor){text->bytes + position, text->length - position}, 1);
    size_t end = source->length - ahead.left;
    if (end < wanted->end)
        return 0;
    struct cursor behind = {source->bytes + wanted->start - (wanted->start > 0), wanted->start};
    compare(&behind, &(struct cursor){text->bytes + position - (position > 0), position}, -1);
    size_t length = end - behind.left;
    /* A file may hold no more than the body of a function. */
    bool is_whole_file = length >= text->length;
    bool is_enough =
        length >= (behind.left <= wanted->heading || is_whole_file ? LEAST_MATCH : CONVINCING_MATCH);
    return is_enough ? length : 0;
}

/* One line of the source may be made of many strings, each on a line of its own. */
static bool is_on_one_line(const struct wanted_text *wanted, const struct bare_text *file, size_t position)
{
    const struct strbuf *source = &wanted->source.characters;
    size_t room = line_start(file, line_at(file, position) + 1) - position;
    struct cursor ahead = {source->bytes + wanted->start, wanted->end - wanted->start};
    compare(&ahead, &(struct cursor){file->characters.bytes + position, room}, 1);
    return !ahead.left;
}

struct text_match text_match_find(const struct wanted_text *wanted, const char *file_text)
{
    struct text_match best = {0};
    struct bare_text file = {0};
    start_line(&file);
    while (*file_text)
        file_text += add_step(&file, file_text, true);
    const char *seed = wanted->source.characters.bytes + wanted->start;
    const char *text = file.characters.cut || file.line_starts.cut ? "" : strbuf_string(&file.characters);
    for (const char *at = text; (at = strpbrk(at, (char[]){*seed, PLACEHOLDER, 0})); at++) {
        size_t length = measure(wanted, &file, at - text);
        if (!length || length < best.length ||
            (wanted->is_whole_line && !is_on_one_line(wanted, &file, at - text)))
            continue;
        unsigned line = line_at(&file, at - text);
        best =
            (struct text_match){length, line, length == best.length && (best.is_tied || line != best.line)};
    }
    free_bare(&file);
    return best;
}
