/* A union-find over the tokens. A variable stands for its own memory, or if it is a pointer whose address is
 * not taken, for what it points to. A function stands for its result. */
#include "rewriter/sites/aliases.h"

#include "common/race_abi.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/support.h"

static size_t *parents;
static struct aliases_usage *usages;

static size_t root_of(size_t class)
{
    while (parents[class] != class)
        class = parents[class] = parents[parents[class]];
    return class;
}

/* The lower number is kept, so ALIASES_UNKNOWN stays a root. */
static size_t unite(size_t first, size_t second)
{
    size_t a = root_of(first), b = root_of(second), low = a < b ? a : b;
    return parents[a] = parents[b] = low;
}

static size_t own_class(size_t token)
{
    return root_of(token + 1);
}

static bool is_event(const struct node *node)
{
    return node->type.kind == CXType_OCLEvent;
}

static bool is_followed(const struct node *node)
{
    return clang_isExpression(node->kind) &&
           (lvalue_is_pointer(node) || lvalue_is_array(node) || is_event(node));
}

static size_t class_of_variable(const struct node *variable)
{
    bool is_in_memory =
        lvalue_is_pointer(variable) && (!lvalue_is_automatic(variable) || variable->address_taken);
    return is_in_memory ? ALIASES_UNKNOWN : own_class(variable->name);
}

static size_t class_of_place(const struct node *place)
{
    bool through_pointer;
    struct node *root = lvalue_root(place, &through_pointer);
    if (through_pointer)
        return aliases_class(root);
    const struct node *variable = root->kind == CXCursor_DeclRefExpr ? tree_declaration(root) : NULL;
    return variable ? class_of_variable(variable) : own_class(root->first);
}

static size_t class_of_call(const struct node *call)
{
    if (call_graph_is_own(call))
        return own_class(tree_declaration(call)->name);
    if (is_event(call))
        return unite(own_class(call->first), aliases_class(tree_last_child(call)));
    return call->count > 1 && is_followed(call->children[1]) ? aliases_class(call->children[1])
                                                             : ALIASES_UNKNOWN;
}

/* An operator or a cast gives what its operands of the same sort give. */
static size_t class_of_operands(const struct node *node)
{
    size_t class = own_class(node->first);
    bool has_operand = false;
    for (size_t i = 0; i < node->count; i++) {
        bool is_result =
            !(i == 0 && (node->kind == CXCursor_ConditionalOperator || tree_is_binary(node, ",")));
        if (is_followed(node->children[i]) && is_result) {
            class = has_operand ? unite(class, aliases_class(node->children[i]))
                                : aliases_class(node->children[i]);
            has_operand = true;
        }
    }
    long long value;
    bool is_null = !has_operand && node->count && tree_constant(tree_last_child(node), &value) && !value;
    return has_operand || is_null ? class : ALIASES_UNKNOWN;
}

static size_t find_class(const struct node *node)
{
    if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl)
        return class_of_variable(node);
    if (node->kind == CXCursor_CallExpr)
        return class_of_call(node);
    if (tree_is_unary(node, "&"))
        return class_of_place(node->children[0]);
    if (node->kind == CXCursor_DeclRefExpr || lvalue_is_array(node))
        return class_of_place(node);
    if (lvalue_container(node))
        return is_event(node) ? class_of_place(node) : ALIASES_UNKNOWN;
    return class_of_operands(node);
}

size_t aliases_class(struct node *node)
{
    if (!node->alias_class)
        node->alias_class = find_class(node) + 1;
    return root_of(node->alias_class - 1);
}

static void pass_arguments(const struct node *call)
{
    const struct node *callee = tree_declaration(call)->definition;
    size_t argument = 1;
    for (size_t i = 0; callee && i < callee->count && argument < call->count; i++) {
        if (callee->children[i]->kind != CXCursor_ParmDecl)
            continue;
        if (is_followed(call->children[argument]))
            unite(aliases_class(call->children[argument]), aliases_class(callee->children[i]));
        argument++;
    }
    for (; argument < call->count; argument++)
        if (is_followed(call->children[argument]))
            unite(aliases_class(call->children[argument]), ALIASES_UNKNOWN);
    if (!callee)
        unite(own_class(tree_declaration(call)->name), ALIASES_UNKNOWN);
}

/* Where the value of an expression goes, if that is not into the value of its parent. */
static void follow(struct node *node)
{
    struct node *parent = node->parent;
    size_t class = aliases_class(node);
    bool is_initial = parent->kind == CXCursor_InitListExpr ||
                      (parent->parent->kind == CXCursor_InitListExpr && !is_followed(parent) &&
                       parent->kind == CXCursor_UnexposedExpr);
    bool is_hidden = (parent->kind == CXCursor_CStyleCastExpr && type_is_integer(parent->type)) ||
                     (tree_is_binary(parent, "-") && !lvalue_is_pointer(parent)) ||
                     parent->kind == CXCursor_GCCAsmStmt || parent->parent->kind == CXCursor_StmtExpr;
    if (parent->kind == CXCursor_VarDecl ||
        (is_event(node) && parent->kind == CXCursor_InitListExpr && lvalue_is_array(parent)))
        unite(class, aliases_class(parent));
    else if (parent->kind == CXCursor_ReturnStmt)
        unite(class, own_class(tree_declaration(tree_jump_target(node, CXCursor_ReturnStmt))->name));
    else if ((is_initial && node->kind != CXCursor_InitListExpr) || is_hidden)
        unite(class, ALIASES_UNKNOWN);
}

static void visit(struct node *node)
{
    if (node->kind == CXCursor_CallExpr && call_graph_is_own(node))
        pass_arguments(node);
    if (is_followed(node) && !(node->parent->kind == CXCursor_CallExpr && node == node->parent->children[0]))
        follow(node);
    for (size_t i = 0; i < node->count; i++)
        if (!(node->kind == CXCursor_CallExpr && i == 0))
            visit(node->children[i]);
}

static void expose(struct node *function)
{
    unite(own_class(tree_declaration(function)->name), ALIASES_UNKNOWN);
    for (size_t i = 0; i < function->count; i++)
        if (function->children[i]->kind == CXCursor_ParmDecl)
            unite(aliases_class(function->children[i]), ALIASES_UNKNOWN);
}

size_t aliases_sizes_of(const struct site *site)
{
    return site->alignment | (site->lanes ? site->lane_bytes : site->bytes);
}

static void add_usages(void)
{
    size_t count;
    for (const struct site *site = sites_all(&count); count--; site++) {
        if (!site->space || site->space == CLB_PRIVATE)
            continue;
        struct aliases_usage *usage = &usages[aliases_class_of_site(site)];
        usage->traits |= sites_use(site);
        usage->sizes |= aliases_sizes_of(site);
        usage->uses |= site->kind == SITE_ATOMIC ? CLB_MAY_USE_ATOMICS
                       : site->kind == SITE_READ ? CLB_MAY_READ
                                                 : CLB_MAY_WRITE;
    }
}

struct aliases_usage aliases_usage(size_t class)
{
    return usages[class];
}

void aliases_find(struct node *root, bool will_be_linked)
{
    parents = allocate((tree_tokens.count + 1) * sizeof *parents);
    usages = allocate((tree_tokens.count + 1) * sizeof *usages);
    if (will_be_linked)
        usages[ALIASES_UNKNOWN] = (struct aliases_usage){CLB_MAY_READ | CLB_MAY_WRITE | CLB_MAY_USE_ATOMICS,
                                                         1, CLB_NO_READ | CLB_NO_WRITE};
    for (size_t i = 0; i <= tree_tokens.count; i++)
        parents[i] = i;
    for (size_t i = 0; i < root->count; i++) {
        struct node *function = root->children[i];
        const struct node *first = tree_declaration(function);
        if (!first || !first->is_needed || first->definition != function)
            continue;
        visit(call_graph_body(function));
        if (will_be_linked && clang_getCursorLinkage(function->cursor) != CXLinkage_Internal)
            expose(function);
    }
    add_usages();
}

size_t aliases_class_of_site(const struct site *site)
{
    return site->pointer ? aliases_class(site->pointer) : class_of_place(site->node);
}
