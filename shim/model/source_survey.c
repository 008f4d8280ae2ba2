#include "model/source_survey.h"

#include "model/signature.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LOOKUPS = 256, DEEPEST_MACRO = 4, LONGEST_LINE = 200, UNKNOWN_ELEMENT = 32 };
#define HUGE_ARRAY ((uint64_t)1 << 30)

struct word {
    const char *start, *end;
};

static bool is_letter(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is(struct word word, const char *text)
{
    return (size_t)(word.end - word.start) == strlen(text) && !strncmp(word.start, text, strlen(text));
}

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* A word, or one other character; empty at the start of the text. */
static struct word word_before(const struct strbuf *text, const char *at)
{
    while (at > text->bytes && at[-1] && strchr(" \t\r\n", at[-1]))
        at--;
    struct word word = {at, at};
    while (word.start > text->bytes && is_letter(word.start[-1]))
        word.start--;
    word.start -= word.start == at && at > text->bytes;
    return word;
}

static struct phrase spell(struct word word)
{
    return phrase_printf("%.*s", (int)(word.end - word.start), word.start);
}

/* The next place from `from` on where the name is a whole word or follows -D, or NULL. */
static const char *find(const struct strbuf *text, const char *from, struct word name)
{
    size_t length = name.end - name.start;
    for (; (from = memmem(from, text->bytes + text->length - from, name.start, length)); from += length) {
        bool is_option = from >= text->bytes + 2 && !strncmp(from - 2, "-D", 2);
        if ((from == text->bytes || !is_letter(from[-1]) || is_option) && !is_letter(from[length]))
            return from;
    }
    return NULL;
}

struct surveyed_type source_survey_type(const struct strbuf *text, const char *type)
{
    struct word name = {type, type + strcspn(type, "* ")};
    struct surveyed_type found = {.is_struct = is(name, "struct") || is(name, "union")};
    unsigned aliases = 0;
    for (const char *at = name.end > type ? text->bytes : NULL;
         at && !found.is_struct && (at = find(text, at, name));) {
        struct word before = word_before(text, at), keyword = word_before(text, before.start);
        at += name.end - name.start;
        if (!strchr(";,_", *skip_space(at)))
            continue;
        found.is_struct = is(before, "}") || is(before, ")") || is(keyword, "struct") || is(keyword, "union");
        if (is(keyword, "typedef") && !is(before, found.alias.string) &&
            signature_type_size(spell(before).string))
            found.alias = aliases++ ? (struct phrase){""} : spell(before);
    }
    return found;
}

struct evaluation {
    const struct strbuf *text;
    unsigned lookups;
};

static uint64_t product_of(struct evaluation *evaluation, const char *at, const char *ends, int depth);

/* By its first #define, -D or initializer. */
static uint64_t value_of(struct evaluation *evaluation, struct word name, int depth)
{
    const struct strbuf *text = evaluation->text;
    if (depth == DEEPEST_MACRO || evaluation->lookups == MOST_LOOKUPS)
        return 1;
    evaluation->lookups++;
    for (const char *at = text->bytes; (at = find(text, at, name));) {
        struct word before = word_before(text, at);
        at += name.end - name.start;
        if (is(before, "define"))
            return product_of(evaluation, at, "/\n", depth + 1);
        if (*skip_space(at) == '=' && skip_space(at)[1] != '=')
            return product_of(evaluation, at, is(before, "D") ? " " : ",;}", depth + 1);
    }
    return 1;
}

/* Every operator but << counts as *, which seldom gives too little. */
static uint64_t product_of(struct evaluation *evaluation, const char *at, const char *ends, int depth)
{
    uint64_t product = 1;
    bool shifts = false;
    for (const char *start = at; !strchr(ends, *at) && at < start + LONGEST_LINE && product < HUGE_ARRAY;) {
        struct word word = {at, at};
        while (is_letter(*word.end))
            word.end++;
        shifts |= *at == '<';
        at = word.end + (word.end == at);
        if (word.end == word.start)
            continue;
        uint64_t value =
            *word.start <= '9' ? strtoull(word.start, NULL, 0) : value_of(evaluation, word, depth);
        value = shifts ? (uint64_t)1 << (value < 30 ? value : 30) : value;
        product *= value > HUGE_ARRAY ? HUGE_ARRAY : value ? value : 1;
        shifts = false;
    }
    return product < HUGE_ARRAY ? product : HUGE_ARRAY;
}

/* The size of an element if a private array is declared in front of this bracket, and else 0. */
static uint64_t element_before(const struct strbuf *text, const char *bracket)
{
    struct word name = word_before(text, bracket), type = word_before(text, name.start), word = type;
    if (!is_letter(*name.start) || !is_letter(*type.start) || is(type, "return") || is(type, "else"))
        return 0;
    for (; word.start < word.end && is_letter(*word.start); word = word_before(text, word.start))
        if (is(word, "local") || is(word, "__local") || is(word, "constant") || is(word, "__constant"))
            return 0;
    unsigned size = signature_type_size(spell(type).string);
    return size ? size : UNKNOWN_ELEMENT;
}

uint64_t source_survey_largest_array(const struct strbuf *text)
{
    struct evaluation evaluation = {text};
    uint64_t largest = 0;
    for (const char *at = text->bytes; at && (at = memchr(at, '[', text->bytes + text->length - at)); at++) {
        uint64_t bytes = element_before(text, at);
        if (bytes)
            bytes *= product_of(&evaluation, at, ";=,{\n", 0);
        largest = bytes > largest ? bytes : largest;
    }
    return largest;
}
