#include "rewriter/outline/outline.h"

#include "rewriter/outline/own_element.h"
#include "rewriter/reply.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/sites.h"
#include "rewriter/sites/type_layout.h"
#include "rewriter/support.h"

#include <string.h>

/* What a function does, with those that it calls. */
struct summary {
    const struct node *function;
    bool reinterprets, computes_floats;
    size_t private_bytes; /* its own arrays, and those of the callee that has the most */
    const struct node *largest;
};

static struct summary *summaries;
static size_t summary_count;

static bool is_floating(CXType type)
{
    type = type_is_vector(type) ? clang_getCanonicalType(clang_getElementType(type)) : type;
    return type.kind == CXType_Float || type.kind == CXType_Double;
}

/* The expression of which this one is an operand, past parentheses and conversions. */
static const struct node *user_of(const struct node *node)
{
    do
        node = node->parent;
    while (node->kind == CXCursor_ParenExpr || tree_is_implicit_cast(node));
    return node;
}

/* A compiler may keep an array in registers, or drop it, unless it is read at a place chosen at run time. */
static bool is_read_by_index(const struct node *node, const struct node *variable)
{
    if (node->kind == CXCursor_DeclRefExpr && tree_declaration(node) == variable) {
        bool varies = false;
        const struct node *user = user_of(node);
        for (; lvalue_container(user) == node && !lvalue_is_pointer(node); node = user, user = user_of(user))
            varies |= user->kind == CXCursor_ArraySubscriptExpr && !lvalue_has_index_within(user);
        if (lvalue_is_array(node) || tree_is_unary(user, "&"))
            return true;
        return varies && !(tree_is_binary(user, "=") && tree_strip(user->children[0]) == node);
    }
    for (size_t i = 0; i < node->count; i++)
        if (sites_is_evaluated(node, node->children[i]) && is_read_by_index(node->children[i], variable))
            return true;
    return false;
}

static bool reinterprets(const struct node *node)
{
    if (node->kind == CXCursor_CStyleCastExpr && lvalue_is_pointer(node)) {
        CXType from = lvalue_pointee(tree_strip(tree_last_child(node)));
        return is_floating(clang_getCanonicalType(from)) !=
               is_floating(clang_getCanonicalType(lvalue_pointee(node)));
    }
    if (node->kind == CXCursor_VarDecl && node->type.kind == CXType_Record)
        return clang_getCursorKind(clang_getTypeDeclaration(node->type)) == CXCursor_UnionDecl;
    return starts_with(tree_text(node->first), "as_");
}

static bool computes_floats(const struct node *node)
{
    if (node->kind == CXCursor_CallExpr)
        return is_floating(node->type) && !call_graph_is_own(node) &&
               !starts_with(sites_callee(node), "vload");
    return tree_is_binary(node, "+ - * / += -= *= /= < > <= >=") && is_floating(node->children[0]->type);
}

static struct summary summary_of(const struct node *function);

static void keep_larger(const struct node **largest, const struct node *variable)
{
    if (variable && (!*largest || type_size(variable->type) > type_size((*largest)->type)))
        *largest = variable;
}

static void summarise(const struct node *node, struct summary *own, struct summary *heaviest_callee)
{
    own->reinterprets |= reinterprets(node);
    own->computes_floats |= computes_floats(node);
    bool is_aggregate = node->type.kind == CXType_ConstantArray || node->type.kind == CXType_Record;
    if (node->kind == CXCursor_VarDecl && is_aggregate && lvalue_is_automatic(node) &&
        is_read_by_index(node->parent->parent, node)) {
        own->private_bytes += type_size(node->type);
        keep_larger(&own->largest, node);
    }
    const struct node *callee = node->kind == CXCursor_CallExpr ? tree_declaration(node) : NULL;
    if (callee && callee->definition) {
        struct summary theirs = summary_of(callee->definition);
        own->reinterprets |= theirs.reinterprets;
        own->computes_floats |= theirs.computes_floats;
        if (theirs.private_bytes > heaviest_callee->private_bytes)
            *heaviest_callee = theirs;
    }
    for (size_t i = 0; i < node->count; i++)
        summarise(node->children[i], own, heaviest_callee);
}

/* It is entered empty first, which ends a recursion. */
static struct summary summary_of(const struct node *function)
{
    for (size_t i = 0; i < summary_count; i++)
        if (summaries[i].function == function)
            return summaries[i];
    struct summary own = {function}, heaviest_callee = {0};
    size_t place = summary_count;
    APPEND(summaries, summary_count, own);
    summarise(call_graph_body(function), &own, &heaviest_callee);
    own.private_bytes += heaviest_callee.private_bytes;
    keep_larger(&own.largest, heaviest_callee.largest);
    return summaries[place] = own;
}

static unsigned use_of_value(const struct node *name)
{
    const struct node *user = user_of(name);
    while (user->kind == CXCursor_CStyleCastExpr && !is_floating(user->type))
        user = user_of(user);
    if (tree_is_binary(user, "& | ^ << >> &= |= ^= <<= >>=") || tree_is_unary(user, "~ &"))
        return USE_AS_BITS;
    bool counts = tree_is_binary(user, "+ - * / % += -= *= /= < > <= >=") || tree_is_unary(user, "-") ||
                  user->kind == CXCursor_ArraySubscriptExpr || is_floating(user->type);
    return counts ? USE_AS_NUMBER : 0;
}

static bool is_copied_to_global(const struct node *value)
{
    const struct node *user = user_of(value);
    return tree_is_binary(user, "=") && type_space(user->children[0]->type) == CLB_GLOBAL;
}

static unsigned use_of_site(const struct site *site)
{
    bool writes = site->kind != SITE_READ, reads = site->kind != SITE_WRITE;
    bool only_moves = site->kind == SITE_READ && is_copied_to_global(site->node);
    return (writes ? USE_WRITTEN : 0) | (reads && !only_moves ? USE_AS_NUMBER : 0);
}

static void add_uses_of_pointer(struct protocol_parameter *record, const struct node *parameter)
{
    const struct node *kernel = parameter->parent, *bound;
    bool is_fixed = !parameter->is_changed, through_pointer;
    size_t count, first_write_end = SIZE_MAX;
    for (const struct site *site = sites_all(&count); count--; site++) {
        const struct node *lvalue = site->form == FORM_LVALUE ? site->node : site->pointer;
        const struct node *root =
            site->function == kernel && lvalue ? lvalue_root(lvalue, &through_pointer) : NULL;
        if (!root || tree_declaration(root) != parameter || through_pointer != (site->form == FORM_LVALUE))
            continue;
        if (site->kind == SITE_WRITE && first_write_end == SIZE_MAX)
            first_write_end = user_of(site->node)->last;
        if (!(record->uses & USE_AS_NUMBER) && site->node->first > first_write_end)
            record->uses |= USE_OVERWRITTEN;
        record->uses |= use_of_site(site);
        const struct node *element = user_of(root);
        if (is_fixed && element->kind == CXCursor_ArraySubscriptExpr && !(record->uses & USE_OWN_ELEMENT) &&
            own_element_is_sure(element, &bound)) {
            record->uses |= USE_OWN_ELEMENT;
            record->bound = bound ? tree_parameter_position(bound) : -1;
        }
    }
}

static unsigned uses_of_value(const struct node *node, const struct node *parameter)
{
    bool names_it = node->kind == CXCursor_DeclRefExpr && tree_declaration(node) == parameter;
    unsigned uses = names_it ? USE_NAMED | use_of_value(node) : 0;
    for (size_t i = 0; i < node->count; i++)
        uses |= uses_of_value(node->children[i], parameter);
    return uses;
}

static void add_parameter(const struct node *parameter)
{
    bool is_pointer = lvalue_is_pointer(parameter);
    CXType type = is_pointer ? lvalue_pointee(parameter) : parameter->type;
    struct protocol_parameter record = {.size = (int64_t)type_size(type),
                                        .host_sizes = type_layout_host_sizes(type),
                                        .bound = -1,
                                        .fields = type_layout_fields(type)};
    if (is_pointer)
        add_uses_of_pointer(&record, parameter);
    else
        record.uses = uses_of_value(parameter->parent, parameter);
    protocol_add(&reply, PROTOCOL_TYPE_parameter, &record);
}

static void add_kernel(const struct node *kernel)
{
    struct summary summary = summary_of(kernel);
    const struct node *array = summary.largest;
    const struct place *place = array ? tree_tokens.items[array->name].place : NULL;
    PROTOCOL_ADD(&reply, outline, .parameter_count = clang_Cursor_getNumArguments(kernel->cursor),
                 .private_bytes = (int64_t)summary.private_bytes, .reinterprets = summary.reinterprets,
                 .computes_floats = summary.computes_floats, .kernel = tree_text(kernel->name),
                 .largest_array =
                     array ? format("\"%s\", of %zu bytes, declared at %s:%d", tree_text(array->name),
                                    type_size(array->type), place->file, place->line)
                           : "");
    for (size_t i = 0; i < kernel->count; i++)
        if (kernel->children[i]->kind == CXCursor_ParmDecl)
            add_parameter(kernel->children[i]);
}

void outline_write(const struct node *root)
{
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_kernel && first->definition == root->children[i])
            add_kernel(root->children[i]);
    }
}
