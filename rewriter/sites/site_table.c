#include "rewriter/sites/site_table.h"

#include "rewriter/reply.h"
#include "rewriter/sites/guard.h"
#include "rewriter/sites/index_source.h"
#include "rewriter/sites/type_layout.h"
#include "rewriter/support.h"

enum { LONGEST_QUOTE = 200 };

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
    struct tokens tokens = tree_tokens_of(guard);
    tokens.count = tokens.count < LONGEST_QUOTE ? tokens.count : LONGEST_QUOTE;
    return format("%s:%d: %.*s", tokens.items->place->file, tokens.items->place->line, LONGEST_QUOTE,
                  tokens_spell(tokens));
}

static unsigned add_site(const struct site *site)
{
    const struct token *token = &tree_tokens.items[site->token];
    const char *text = token->place->text + strspn(token->place->text, " \t");
    int length = 0;
    while (length < LONGEST_QUOTE && !strchr("\r\n", text[length]))
        length++;
    PROTOCOL_ADD(&reply, site, .kind = site->kind, .space = site->space, .alignment = site->alignment,
                 .line = token->place->line, .function = tree_text(site->function->name),
                 .is_volatile = site->space && clang_isVolatileQualifiedType(site->type),
                 .call = site->node->kind == CXCursor_CallExpr ? sites_callee(site->node) : "",
                 .file = token->place->file, .text = format("%.*s", length, text),
                 .macro = token->macro ? format("%s:%d", token->macro->file, token->macro->line) : "",
                 .index_sources = (int64_t)index_source_of(site),
                 .lower_guard = describe_guard(guard_of(site->node, GUARD_BELOW)),
                 .guard = describe_guard(guard_of(site->node, GUARD_ABOVE)));
    return next_number(&site_count);
}

unsigned site_table_number(struct site *site)
{
    if (!site->number)
        site->number = add_site(site) + 1;
    return site->number - 1;
}

unsigned site_table_count(void)
{
    return site_count;
}

static unsigned add_object(struct node *node, int argument)
{
    bool has_elements = argument >= 0 || lvalue_is_array(node);
    CXType element = has_elements ? lvalue_pointee(node) : node->type;
    while (element.kind == CXType_ConstantArray)
        element = clang_getArrayElementType(element);
    size_t token = node->kind == CXCursor_StringLiteral ? node->first : node->name;
    const struct place *place = tree_tokens.items[token].place;
    PROTOCOL_ADD(&reply, object, .argument = argument, .element_size = has_elements ? type_size(element) : 0,
                 .space = has_elements ? lvalue_pointee_space(node) : type_space(node->type),
                 .line = place->line, .file = place->file, .host_sizes = type_layout_host_sizes(element),
                 .fields = argument >= 0 ? type_layout_fields(element) : "",
                 .name = node->kind == CXCursor_StringLiteral ? "string" : tree_text(token));
    return next_number(&object_count);
}

unsigned site_table_object(struct node *node, int argument)
{
    if (!node->object)
        node->object = add_object(node, argument) + 1;
    return node->object - 1;
}

void site_table_add_gap(size_t token, const char *what)
{
    const struct place *place = tree_tokens.items[token].place;
    PROTOCOL_ADD(&reply, gap, .line = place->line, .file = place->file, .what = what);
}
