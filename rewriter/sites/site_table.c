#include "rewriter/sites/site_table.h"

#include "rewriter/reply.h"
#include "rewriter/sites/excerpt.h"
#include "rewriter/sites/guard.h"
#include "rewriter/sites/index_source.h"
#include "rewriter/sites/type_layout.h"
#include "rewriter/support.h"

enum { LONGEST_QUOTE = 200 };

static unsigned site_count, object_count, row_count;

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
    bool is_use = site->kind == SITE_USE || site->kind == SITE_INDEX;
    struct excerpt excerpt = excerpt_of(site);
    PROTOCOL_ADD(&reply, site, .column = excerpt.column, .excerpt = excerpt.text,
                 .macro_name = token->macro ? token->macro_name : "", .kind = site->kind,
                 .space = site->space, .alignment = site->alignment, .line = token->place->line,
                 .function = tree_text(site->function->name),
                 .is_volatile = site->space && clang_isVolatileQualifiedType(site->type),
                 .call = site->node->kind == CXCursor_CallExpr ? sites_callee(site->node) : "",
                 .file = token->place->file, .text = format("%.*s", length, text),
                 .lane_bytes = site->space ? type_lane_size(site->type) : 0,
                 .macro = token->macro ? format("%s:%d", token->macro->file, token->macro->line) : "",
                 .index_sources = is_use ? 0 : (int64_t)index_source_of(site),
                 .lower_guard = describe_guard(is_use ? NULL : guard_of(site->node, GUARD_BELOW)),
                 .guard = describe_guard(is_use ? NULL : guard_of(site->node, GUARD_ABOVE)));
    return next_number(&site_count);
}

unsigned site_table_number(struct site *site)
{
    if (!site->number)
        site->number = add_site(site) + 1;
    return site->number - 1;
}

unsigned site_table_use(struct node *value, enum site_kind kind)
{
    struct node *function = value;
    while (function->kind != CXCursor_FunctionDecl)
        function = function->parent;
    return add_site(&(struct site){kind, .node = value, .function = function, .token = value->first});
}

static bool is_number(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Double) || type.kind == CXType_ExtVector;
}

/* A bit for each parameter whose object a pointer may lead to. Only a parameter itself and a sum with one are
 * told apart. */
static uint64_t parameters_behind(const struct node *pointer)
{
    const struct node *node = tree_strip(pointer);
    if (tree_is_binary(node, "+ -"))
        return parameters_behind(node->children[!lvalue_is_pointer(node->children[0])]);
    const struct node *named = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    int position =
        named && named->kind == CXCursor_ParmDecl && !named->is_changed ? tree_parameter_position(named) : -1;
    return position >= 0 && position < 64 ? UINT64_C(1) << position : UINT64_MAX;
}

void site_table_add_call(struct node *call)
{
    uint64_t passes = 0;
    for (size_t i = 1; i < call->count; i++)
        if (lvalue_is_pointer(call->children[i]))
            passes |= parameters_behind(call->children[i]);
        else if (!is_number(call->children[i]->type))
            passes = UINT64_MAX;
    const struct token *token = &tree_tokens.items[call->first];
    PROTOCOL_ADD(&reply, call, .line = token->place->line, .column = token->column + 1,
                 .passes = (int64_t)passes,
                 .caller = tree_text(tree_jump_target(call, CXCursor_ReturnStmt)->name),
                 .callee = tree_text(tree_declaration(call)->name), .file = token->place->file);
}

unsigned site_table_count(void)
{
    return site_count;
}

/* What the pointers in a variable lead to. */
static void add_target(struct protocol_object object)
{
    object.is_target = true;
    object.element_size = 0;
    protocol_add(&reply, PROTOCOL_TYPE_object, &object);
    next_number(&object_count);
}

static unsigned add_object(struct node *node, int argument)
{
    bool has_elements = (argument >= 0 && lvalue_is_pointer(node)) || lvalue_is_array(node);
    CXType element = has_elements ? lvalue_pointee(node) : node->type;
    while (element.kind == CXType_ConstantArray)
        element = clang_getArrayElementType(element);
    size_t token = node->kind == CXCursor_StringLiteral ? node->first : node->name;
    const struct place *place = tree_tokens.items[token].place;
    struct protocol_object object = {
        .argument = argument,
        .element_size = has_elements ? type_size(element) : 0,
        .bytes = argument < 0 ? type_size(node->type) : 0,
        .space = has_elements ? lvalue_pointee_space(node) : type_space(node->type),
        .line = place->line,
        .file = place->file,
        .host_sizes = type_layout_host_sizes(element),
        .fields = argument >= 0 ? type_layout_fields(element) : "",
        .name = node->kind == CXCursor_StringLiteral ? "string" : tree_text(token)};
    if (object.space == CLB_LOCAL)
        object.alignment = (int64_t)lvalue_declared_alignment(node);
    protocol_add(&reply, PROTOCOL_TYPE_object, &object);
    unsigned number = next_number(&object_count);
    if (lvalue_holds_lasting_pointer(node))
        add_target(object);
    return number;
}

unsigned site_table_object(struct node *node, int argument)
{
    if (!node->object)
        node->object = add_object(node, argument) + 1;
    return node->object - 1;
}

unsigned site_table_add_row(const struct row *row)
{
    struct tokens tokens = tree_tokens_of(row->array);
    tokens.count = tokens.count < LONGEST_QUOTE ? tokens.count : LONGEST_QUOTE;
    PROTOCOL_ADD(&reply, row, .count = row->count, .is_field = row->array->kind == CXCursor_MemberRefExpr,
                 .text = format("%.*s", LONGEST_QUOTE, tokens_spell(tokens)));
    return next_number(&row_count);
}

void site_table_add_gap(size_t token, const char *what)
{
    const struct place *place = tree_tokens.items[token].place;
    PROTOCOL_ADD(&reply, gap, .line = place->line, .file = place->file, .what = what);
}
