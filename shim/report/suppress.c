#include "report/suppress.h"

#include "common/heap.h"
#include "common/path.h"
#include "stack/symbols.h"

#include <fnmatch.h>

enum { MOST_COMPLAINTS = 20, MOST_ENTRIES = 10000, LONGEST_PATTERN = 1000 };

/* Cuts the next word off the line and drops its quotes. NULL at the end, or at a comment. */
static char *next_word(char **line, bool *open_quote)
{
    char *from = *line + strspn(*line, " \t"), *word = from, *to = from;
    if (!*from || *from == '#')
        return NULL;
    char quote = 0;
    for (; *from && (quote || (*from != ' ' && *from != '\t')); from++)
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = quote ? 0 : *from;
        else
            *to++ = *from;
    *open_quote |= quote != 0;
    *line = from + (*from != '\0');
    *to = '\0';
    return word;
}

/* Finding the nearest rule is too slow to do for every line of a large file of something else. */
static bool parse_rule(struct suppression *entry, const char *word, bool suggest, struct strbuf *problem)
{
    bool any = false;
    for (enum rule rule = 0; rule < RULE_COUNT && strlen(word) < LONGEST_PATTERN; rule++)
        any |= entry->rules[rule] = fnmatch(word, rule_table[rule].id, FNM_CASEFOLD) == 0;
    if (!any)
        strbuf_printf(problem, "expected a rule or *, found \"%.60s\"", word);
    if (!any && suggest)
        strbuf_printf(problem, "; the nearest rule is %s", rule_table[rule_nearest(word)].id);
    return any;
}

static const char **slot_named(struct suppression *entry, const char *name, size_t length)
{
    static const char *const names[] = {"kernel", "function", "module", "file", "line"};
    const char **slots[] = {&entry->kernel, &entry->function, &entry->module, &entry->file, &entry->line};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strlen(names[i]) == length && strncasecmp(name, names[i], length) == 0)
            return slots[i];
    return NULL;
}

static bool parse_pattern(struct suppression *entry, char *word, struct strbuf *problem)
{
    size_t length = strcspn(word, "=:");
    const char **slot = slot_named(entry, word, length);
    if (!slot || !word[length] || !word[length + 1])
        strbuf_printf(problem,
                      "expected kernel=, function=, module=, file= or line= with a pattern, found \"%.60s\"",
                      word);
    else if (slot == &entry->line && word[length + 1 + strspn(word + length + 1, "0123456789*?[]-")])
        strbuf_printf(problem, "expected a line's number, found \"%.60s\"", word);
    else if (*slot)
        strbuf_printf(problem, "%.*s= is given twice; use a line for each", (int)length, word);
    else if (strlen(word) > LONGEST_PATTERN)
        strbuf_printf(problem, "the pattern is longer than %d bytes", LONGEST_PATTERN);
    else
        *slot = word + length + 1;
    return !problem->length && !problem->cut;
}

/* False for a line with nothing to keep: a blank one, or a bad one, which sets problem. */
static bool parse_line(struct suppression *entry, char *line, bool suggest, struct strbuf *problem)
{
    bool open_quote = false;
    char *word = next_word(&line, &open_quote);
    if (!word || !parse_rule(entry, word, suggest, problem))
        return false;
    while ((word = next_word(&line, &open_quote)))
        if (!parse_pattern(entry, word, problem))
            return false;
    if (open_quote)
        strbuf_add(problem, "a quote is not closed");
    return !open_quote;
}

struct suppression *suppress_parse(struct text_file *lines, const char *source, struct strbuf *complaints)
{
    struct suppression *list = NULL;
    unsigned count = 0, bad = 0;
    for (char *line; (line = text_file_next(lines));) {
        if (count + bad == MOST_ENTRIES) {
            strbuf_printf(complaints, "%s: line %u and those after it are ignored: at most %d are read%c",
                          source, lines->number, MOST_ENTRIES, 0);
            break;
        }
        struct suppression entry = {.next = list}, *kept;
        struct strbuf problem = {0};
        if (parse_line(&entry, line, bad < MOST_COMPLAINTS, &problem) && (kept = heap_alloc(sizeof *kept))) {
            *kept = entry;
            list = kept;
            count++;
        } else if (problem.length && ++bad <= MOST_COMPLAINTS) {
            strbuf_printf(complaints, "%s: line %u is ignored: %s%c", source, lines->number, problem.bytes,
                          0);
        }
        strbuf_free(&problem);
    }
    if (bad > MOST_COMPLAINTS)
        strbuf_printf(complaints, "%s: %u more lines are ignored%c", source, bad - MOST_COMPLAINTS, 0);
    return list;
}

void suppress_free(struct suppression *list)
{
    for (struct suppression *next; list; list = next) {
        next = list->next;
        heap_free(list);
    }
}

static bool matches(const char *pattern, const char *string)
{
    return string && fnmatch(pattern, string, 0) == 0;
}

/* A C++ name matches with or without its parameter list. */
static bool matches_function(const char *pattern, const char *function)
{
    if (!function || matches(pattern, function))
        return function;
    struct strbuf bare = {0};
    strbuf_append(&bare, function, strcspn(function, "("));
    bool matched = matches(pattern, bare.bytes);
    strbuf_free(&bare);
    return matched;
}

static bool matches_path(const char *pattern, const char *path)
{
    return path && (matches(pattern, path) || matches(pattern, path_last_part(path)));
}

/* The pattern may also be the end of the path, from any folder on. */
static bool matches_place(const struct suppression *entry, const char *path, unsigned line)
{
    bool has_file = path && !entry->file;
    for (const char *at = path; at && !has_file; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
        has_file = matches(entry->file, at);
    return has_file && (!entry->line || matches(entry->line, phrase_printf("%u", line).string));
}

static bool matches_access(const struct suppression *entry, const struct access *access)
{
    bool matched =
        (entry->file || !access->location.file) && matches_place(entry, access->file, access->line);
    for (unsigned i = 0; access->stack && i < access->stack->count; i++)
        matched = matched || matches_place(entry, access->stack->at[i].file, access->stack->at[i].line);
    return matched;
}

static bool matches_site(const struct suppression *entry, const struct finding *finding,
                         const struct site *site)
{
    if (entry->kernel && !matches(entry->kernel, site->kernel))
        return false;
    bool function = !entry->function, module = !entry->module;
    bool place = (!entry->file && !entry->line) || matches_access(entry, &finding->access) ||
                 matches_access(entry, &finding->other_access) ||
                 matches_place(entry, finding->location.file, finding->location.line);
    struct frames frames = {0};
    if (!function || !module || !place)
        symbols_resolve(site->stack, &frames);
    for (const struct frame *frame = frames.at; frame < frames.at + frames.count; frame++) {
        function = function || matches_function(entry->function, frame->function);
        module = module || matches_path(entry->module, frame->module ? frame->module : frame->file);
        /* A line alone is a kernel's, if the finding has one. */
        if (entry->file || !finding->access.kind)
            place = place || matches_place(entry, frame->file, frame->line);
    }
    return function && module && place;
}

static bool any_matches(const struct suppression *list, const struct finding *finding,
                        const struct site *site)
{
    for (; list; list = list->next)
        if (list->rules[finding->rule] && matches_site(list, finding, site))
            return true;
    return false;
}

bool suppress_matches(const struct suppression *list, const struct finding *finding)
{
    if (!finding->candidate_count)
        return any_matches(list, finding, finding_main_site(finding));
    for (unsigned i = 0; i < finding->candidate_count; i++)
        if (!any_matches(list, finding, &finding->candidates[i]))
            return false;
    return true;
}
