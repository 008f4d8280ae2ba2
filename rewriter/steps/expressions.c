#include "rewriter/steps/expressions.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/steps/step_list.h"
#include "rewriter/support.h"

bool expressions_follow_private;
void (*expressions_write_own_call)(const struct node *call);

static int type_of(const struct node *node)
{
    return step_list_type(node->type);
}

static void write_constant(long long value)
{
    STEP_ADD_LEAF(STEP_CONSTANT, .number = value);
}

/* NULL stands for the constant 1. */
static void write_operand(const struct node *node)
{
    if (node)
        expressions_write(node);
    else
        write_constant(1);
}

static void write_pair(struct protocol_step step, const struct node *first, const struct node *second)
{
    size_t opened = step_list_open(step);
    expressions_write(first);
    write_operand(second);
    step_list_close(opened);
}

static void write_unknown(const struct node *node, size_t first_child)
{
    size_t opened = STEP_OPEN(STEP_UNKNOWN, .type = type_of(node));
    for (size_t i = first_child; i < node->count; i++)
        if (sites_is_evaluated(node, node->children[i]))
            expressions_write(node->children[i]);
    step_list_close(opened);
}

static const struct node *variable_named(const struct node *node)
{
    node = tree_strip(node);
    const struct node *declaration = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    return step_list_is_variable(declaration) ? declaration : NULL;
}

static bool starts_without_value(const struct node *variable)
{
    return variable->kind == CXCursor_VarDecl && !tree_initializer(variable) &&
           (lvalue_is_automatic(variable) || type_space(variable->type) == CLB_LOCAL);
}

/* A driver's pointers need not have the size that they have here. */
static int64_t size_of(CXType type)
{
    if (!type_size(type) || type_holds_pointer(type) || type.kind == CXType_OCLEvent)
        step_list_give_up();
    return (int64_t)type_size(type);
}

static void write_object(const struct node *variable)
{
    if (!variable || variable->kind == CXCursor_FunctionDecl || lvalue_is_pointer(variable)) {
        step_list_give_up();
        return;
    }
    size_t alignment = variable->kind == CXCursor_ParmDecl ? type_alignment(variable->type)
                                                           : lvalue_declared_alignment(variable);
    STEP_ADD_LEAF(STEP_OBJECT, .number = step_list_object(variable), .bytes = size_of(variable->type),
                  .alignment = alignment == SIZE_MAX ? 1 : alignment, .space = type_space(variable->type),
                  .detail = starts_without_value(variable) ? OBJECT_WITHOUT_VALUE : OBJECT_WITH_VALUE);
}

static void write_address(const struct node *place);

static void write_start(const struct node *container)
{
    if (lvalue_is_pointer(container))
        expressions_write(container);
    else
        write_address(container);
}

static void write_member_address(const struct node *place, const struct node *container)
{
    CXCursor field = clang_getCursorReferenced(place->cursor);
    CXType record = lvalue_is_pointer(container) ? lvalue_pointee(container) : container->type;
    long long bits = clang_Cursor_getOffsetOfField(field);
    /* The offset of a field of a nameless struct counts from that. */
    if (bits < 0 || !size_of(record) ||
        !clang_equalCursors(clang_getCursorSemanticParent(field), clang_getTypeDeclaration(record)))
        step_list_give_up();
    size_t opened = STEP_OPEN(STEP_OFFSET, .number = bits / 8);
    write_start(container);
    write_constant(1);
    step_list_close(opened);
}

static void write_element_address(const struct node *place, const struct node *container)
{
    if (type_is_vector(container->type))
        step_list_give_up();
    size_t opened = STEP_OPEN(STEP_OFFSET, .number = size_of(lvalue_pointee(container)));
    write_start(container);
    size_t row = lvalue_is_array(container)
                     ? STEP_OPEN(STEP_ROW, .number = clang_getNumElements(container->type))
                     : STEP_OPEN(STEP_LAST);
    expressions_write(lvalue_index(place));
    step_list_close(row);
    step_list_close(opened);
}

static void write_address(const struct node *place)
{
    place = tree_strip(place);
    const struct node *container = lvalue_container(place);
    if (step_list_is_given_up())
        return;
    if (place->kind == CXCursor_DeclRefExpr)
        write_object(tree_declaration(place));
    else if (container && place->kind == CXCursor_MemberRefExpr)
        write_member_address(place, container);
    else if (container && place->kind == CXCursor_ArraySubscriptExpr)
        write_element_address(place, container);
    else if (container && (tree_is_unary(place, "*") || lvalue_is_arrow_swizzle(place)))
        expressions_write(container);
    else
        step_list_give_up();
}

static size_t open_access(const struct site *site, int type)
{
    size_of(site->type);
    /* A store to some lanes leaves the others as they are. */
    return STEP_OPEN(STEP_ACCESS, .type = type,
                     .number = site->lanes && site->kind == SITE_WRITE ? SITE_READ_WRITE : site->kind,
                     .bytes = site->bytes, .alignment = site->alignment);
}

/* Whether no check looks at an access to this part of a variable, or of a value that lives nowhere. */
static bool is_harmless(const struct node *root)
{
    if (root->kind != CXCursor_DeclRefExpr)
        return true;
    const struct node *variable = tree_declaration(root);
    return variable && (lvalue_is_automatic(variable) || type_space(variable->type) == CLB_CONSTANT) &&
           !(expressions_follow_private && starts_without_value(variable));
}

static void write_access(const struct node *whole)
{
    const struct node *place = whole = tree_strip(whole), *root = lvalue_root(whole, &(bool){false});
    if (lvalue_is_surely_inside(place) && is_harmless(root)) {
        size_t opened = STEP_OPEN(STEP_UNKNOWN, .type = type_of(whole));
        if (root->kind != CXCursor_DeclRefExpr)
            expressions_write(root);
        step_list_close(opened);
        return;
    }
    while (lvalue_is_component(place) && (lvalue_is_swizzle(place) || lvalue_has_index_within(place)))
        place = lvalue_container(place);
    const struct site *site = sites_at(place, 0);
    if (!site) {
        step_list_give_up();
        return;
    }
    size_t opened = open_access(site, type_of(whole));
    write_address(place);
    step_list_close(opened);
}

static enum step_operation arithmetic_of(const char *mark)
{
    static const char *const marks[] = {
        [STEP_ADD] = "+ += ++",        [STEP_SUBTRACT] = "- -= --", [STEP_MULTIPLY] = "* *=",
        [STEP_DIVIDE] = "/ /=",        [STEP_REMAINDER] = "% %=",   [STEP_SHIFT_LEFT] = "<< <<=",
        [STEP_SHIFT_RIGHT] = ">> >>=", [STEP_MASK] = "& &="};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (marks[i] && is_one_of(mark, marks[i]))
            return i;
    return STEP_UNKNOWN;
}

/* Also for "a += b" and "a++", with the type of a: if the exact result fits that, it is the result. */
static void write_arithmetic(const struct node *node, const struct node *left, const struct node *right)
{
    enum step_operation operation = arithmetic_of(tree_text(tree_operator_token(node)));
    bool has_integer = !right || type_of(right);
    if (lvalue_is_pointer(node) && !lvalue_is_pointer(left)) {
        write_pair((struct protocol_step){STEP_OFFSET, .number = size_of(lvalue_pointee(node))}, right, left);
    } else if (lvalue_is_pointer(node)) {
        int64_t bytes = size_of(lvalue_pointee(node));
        write_pair((struct protocol_step){STEP_OFFSET, .number = operation == STEP_ADD ? bytes : -bytes},
                   left, right);
    } else {
        bool is_followed = has_integer && type_of(left) && type_of(node) && type_of(node) != 1;
        write_pair((struct protocol_step){is_followed ? operation : STEP_UNKNOWN, .type = type_of(node)},
                   left, right);
    }
}

static void write_change(const struct node *node, const struct node *target)
{
    const struct node *variable = variable_named(target),
                      *source = node->count == 2 ? node->children[1] : NULL;
    if (!variable) {
        size_t opened = STEP_OPEN(STEP_UNKNOWN, .type = type_of(node));
        write_operand(source);
        write_access(target);
        step_list_close(opened);
        return;
    }
    bool gives_old = !source && node->first == target->first;
    size_t outer = STEP_OPEN(gives_old ? STEP_FIRST : STEP_LAST);
    if (gives_old)
        expressions_write(target);
    size_t opened = STEP_OPEN(STEP_ASSIGN, .type = type_of(variable), .number = step_list_variable(variable));
    if (tree_is_binary(node, "="))
        expressions_write(source);
    else
        write_arithmetic(node, target, source);
    step_list_close(opened);
    step_list_close(outer);
}

static void write_binary(const struct node *node)
{
    const struct node *left = node->children[0], *right = node->children[1];
    bool compares_integers = type_of(left) && type_of(right);
    if (tree_is_binary(node, ",")) {
        write_pair((struct protocol_step){STEP_LAST}, left, right);
    } else if (tree_is_binary(node, "&& ||") && type_of(node)) {
        write_pair((struct protocol_step){tree_is_binary(node, "&&") ? STEP_AND : STEP_OR}, left, right);
    } else if (tree_is_binary(node, "< <= > >=") && compares_integers) {
        write_pair((struct protocol_step){tree_is_binary(node, "< <=") ? STEP_AT_MOST : STEP_AT_LEAST,
                                          .number = tree_is_binary(node, "<") - tree_is_binary(node, ">")},
                   left, right);
    } else if (tree_is_binary(node, "== !=") && compares_integers) {
        size_t opened = STEP_OPEN(tree_is_binary(node, "!=") ? STEP_NOT : STEP_LAST);
        write_pair((struct protocol_step){STEP_EQUAL}, left, right);
        step_list_close(opened);
    } else {
        write_arithmetic(node, left, right);
    }
}

static void write_unary(const struct node *node)
{
    const struct node *operand = node->children[0];
    if (tree_is_unary(node, "&")) {
        write_address(operand);
    } else if (tree_is_unary(node, "! + -") && type_of(operand)) {
        bool is_not = tree_is_unary(node, "!");
        size_t opened =
            STEP_OPEN(is_not ? STEP_NOT : arithmetic_of(tree_text(node->first)), .type = type_of(node));
        if (!is_not)
            write_constant(0);
        expressions_write(operand);
        step_list_close(opened);
    } else if (tree_is_unary(node, "! + - ~")) {
        write_unknown(node, 0);
    } else {
        step_list_give_up();
    }
}

static void write_cast(const struct node *node, const struct node *operand)
{
    if ((lvalue_is_pointer(node) && (lvalue_is_pointer(operand) || lvalue_is_array(operand))) ||
        (type_of(node) && type_of(node) == type_of(operand))) {
        expressions_write(operand);
    } else if (type_of(node) && type_of(operand)) {
        size_t opened = STEP_OPEN(STEP_CAST, .type = type_of(node));
        expressions_write(operand);
        step_list_close(opened);
    } else {
        write_unknown(node, node->count - 1);
    }
}

static void write_builtin_access(const struct node *call, const struct site *site)
{
    long long fences;
    if (site->form == FORM_BARRIER && is_one_of(sites_callee(call), "barrier work_group_barrier") &&
        call->count == 2 && tree_constant(call->children[1], &fences)) {
        STEP_ADD_LEAF(STEP_BARRIER, .number = fences);
        return;
    }
    if (sites_at(call, 1) ||
        (site->form != FORM_VECTOR_MOVE && site->form != FORM_ATOMIC && site->form != FORM_SECOND_RESULT))
        step_list_give_up();
    bool has_offset = site->form == FORM_VECTOR_MOVE;
    size_t outer = STEP_OPEN(STEP_UNKNOWN, .type = type_of(call)), pointer = site->argument + 1;
    for (size_t i = 1; i < call->count; i++)
        if (i != pointer && i != pointer - has_offset)
            expressions_write(call->children[i]);
    size_t opened = open_access(site, 0);
    write_pair((struct protocol_step){STEP_OFFSET, .number = site->stride}, call->children[pointer],
               has_offset ? call->children[pointer - 1] : NULL);
    step_list_close(opened);
    step_list_close(outer);
}

static bool write_work_item_query(const struct node *call, const char *name)
{
    static const char *const names[QUERY_COUNT] = {"get_global_id",    "get_local_id",   "get_group_id",
                                                   "get_global_size",  "get_local_size", "get_num_groups",
                                                   "get_global_offset"};
    long long dimension;
    for (int query = 0; query < QUERY_COUNT; query++) {
        if (strcmp(name, names[query]) == 0 && call->count == 2 &&
            tree_constant(call->children[1], &dimension) && dimension >= 0 && dimension < 3) {
            STEP_ADD_LEAF(STEP_WORK_ITEM, .type = type_of(call), .number = query, .detail = dimension);
            return true;
        }
    }
    return false;
}

static bool write_integer_function(const struct node *call, const char *name)
{
    bool takes_three = is_one_of(name, "mad24 clamp");
    if (!type_of(call) || call->count != 3u + takes_three || !is_one_of(name, "min max mul24 mad24 clamp"))
        return false;
    bool multiplies = strstr(name, "24");
    size_t opened = STEP_OPEN(!takes_three ? STEP_LAST
                              : multiplies ? STEP_ADD
                                           : STEP_LEAST,
                              .type = type_of(call));
    write_pair((struct protocol_step){multiplies                 ? STEP_MULTIPLY_24
                                      : strcmp(name, "min") == 0 ? STEP_LEAST
                                                                 : STEP_GREATEST,
                                      .type = type_of(call)},
               call->children[1], call->children[2]);
    if (takes_three)
        expressions_write(call->children[3]);
    step_list_close(opened);
    return true;
}

static void write_call(const struct node *call)
{
    const char *name = sites_callee(call);
    if (call_graph_is_own(call)) {
        expressions_write_own_call(call);
        return;
    }
    if (sites_at(call, 0)) {
        write_builtin_access(call, sites_at(call, 0));
        return;
    }
    bool takes_numbers = !tree_declaration(call) && !starts_with(name, "__") && !strstr(name, "barrier") &&
                         (!strstr(name, "group") || starts_with(name, "get_"));
    for (size_t i = 1; i < call->count; i++) {
        CXType type = call->children[i]->type;
        takes_numbers &= type_is_vector(type) || type_is_integer(type) || type.kind == CXType_Float ||
                         type.kind == CXType_Double || type.kind == CXType_Half;
    }
    if (!takes_numbers)
        step_list_give_up();
    else if (!write_work_item_query(call, name) && !write_integer_function(call, name))
        write_unknown(call, 1);
}

/* One token may be a macro of the compiler, and so any expression. */
static bool write_if_constant(const struct node *node)
{
    const struct node *named =
        tree_strip(node)->kind == CXCursor_DeclRefExpr ? tree_declaration(tree_strip(node)) : NULL;
    if (node->kind != CXCursor_UnaryExpr &&
        (node->first != node->last || named || tree_is_implicit_cast(node)))
        return false;
    long long value;
    if (type_of(node) && tree_constant(node, &value) && (value >= 0 || type_of(node) < 0))
        write_constant(value);
    else if (node->kind == CXCursor_StringLiteral || lvalue_is_array(node))
        step_list_give_up();
    else
        STEP_ADD_LEAF(STEP_UNKNOWN, .type = type_of(node));
    return true;
}

static void write_name(const struct node *node)
{
    const struct node *declaration = tree_declaration(node);
    long long value;
    if (variable_named(node))
        STEP_ADD_LEAF(STEP_VARIABLE, .number = step_list_variable(declaration));
    else if (type_space(node->type) == CLB_CONSTANT && type_of(node) && tree_constant(node, &value) &&
             value >= 0)
        write_constant(value);
    else
        write_access(node);
}

void expressions_write(const struct node *node)
{
    if (step_list_is_given_up() || write_if_constant(node))
        return;
    if (node->kind == CXCursor_ParenExpr) {
        expressions_write(node->children[0]);
    } else if (lvalue_is_array(node) && node->kind != CXCursor_InitListExpr) {
        /* A pointer to a row would have to stay inside that. */
        write_object(node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL);
    } else if (node->kind == CXCursor_DeclRefExpr) {
        write_name(node);
    } else if (lvalue_container(node)) {
        write_access(node);
    } else if (tree_is_implicit_cast(node) || node->kind == CXCursor_CStyleCastExpr) {
        write_cast(node, tree_last_child(node));
    } else if (tree_changed_by(node)) {
        write_change(node, tree_changed_by(node));
    } else if (node->kind == CXCursor_BinaryOperator) {
        write_binary(node);
    } else if (node->kind == CXCursor_UnaryOperator) {
        write_unary(node);
    } else if (node->kind == CXCursor_CallExpr) {
        write_call(node);
    } else if (node->kind == CXCursor_ConditionalOperator && !type_is_vector(node->children[0]->type)) {
        size_t opened = STEP_OPEN(STEP_CHOICE);
        for (size_t i = 0; i < node->count; i++)
            expressions_write(node->children[i]);
        step_list_close(opened);
    } else if (node->kind == CXCursor_ConditionalOperator || node->kind == CXCursor_InitListExpr ||
               node->kind == CXCursor_CompoundLiteralExpr ||
               (node->kind == CXCursor_UnexposedExpr && starts_with(tree_text(node->first), "as_"))) {
        write_unknown(node, 0);
    } else {
        step_list_give_up();
    }
}
