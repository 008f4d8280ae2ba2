/* Numbers sites and objects, and replies with a description of each. */
#include "catalog.h"

#include "guard.h"
#include "support.h"

#include <string.h>

enum { LONGEST_QUOTE = 200 };

struct needs catalog_needs;
static unsigned site_count, object_count;

static unsigned next_number(unsigned *count)
{
    if (*count == CLB_INDEX_MASK)
        refuse("it has more than %d accesses or objects", CLB_INDEX_MASK);
    return (*count)++;
}

/* With its macros expanded, since the operator may be one of them. */
static const char *describe_guard(const struct node *guard)
{
    if (!guard)
        return "";
    struct tokens tokens = {&tree_tokens.items[guard->first], guard->last - guard->first + 1};
    tokens.count = tokens.count < LONGEST_QUOTE ? tokens.count : LONGEST_QUOTE;
    return format("%s:%d: %.*s", tokens.items->place->file, tokens.items->place->line, LONGEST_QUOTE,
                  tokens_spell(tokens));
}

unsigned catalog_site(const struct node *access, size_t token, const char *kind, size_t alignment)
{
    const struct place *place = tree_tokens.items[token].place, *macro = tree_tokens.items[token].macro;
    const char *text = place->text + strspn(place->text, " \t");
    size_t length = strnlen(text, LONGEST_QUOTE);
    for (size_t i = 0; i < length; i++)
        length = text[i] == '\n' || text[i] == '\r' ? i : length;
    reply("site", "%zu %d %s\n%s\n%.*s\n%s\n%s", alignment, place->line, kind, place->file, (int)length, text,
          macro ? format("%s:%d", macro->file, macro->line) : "", describe_guard(guard_of(access)));
    return next_number(&site_count);
}

unsigned catalog_site_count(void)
{
    return site_count;
}

unsigned catalog_object(struct node *node, int argument)
{
    static const char *const spaces[] = {"", "global", "local", "constant", "private", "generic"};
    bool has_elements = argument >= 0 || shape_is_array(node);
    CXType element = has_elements ? shape_pointee(node) : node->type;
    while (element.kind == CXType_ConstantArray)
        element = clang_getArrayElementType(element);
    size_t token = node->kind == CXCursor_StringLiteral ? node->first : node->name;
    const struct place *place = tree_tokens.items[token].place;
    reply("object", "%d %zu %d %s\n%s\n%s", argument, has_elements ? type_size(element) : 0, place->line,
          spaces[has_elements ? shape_pointee_space(node) : type_space(node->type)], place->file,
          node->kind == CXCursor_StringLiteral ? "string" : tree_text(token));
    return next_number(&object_count);
}

void catalog_gap(size_t token, const char *what)
{
    const struct place *place = tree_tokens.items[token].place;
    reply("gap", "%s:%d: %s", place->file, place->line, what);
}
