#include "rewriter/steps/statements.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/steps/expressions.h"
#include "rewriter/steps/step_list.h"
#include "rewriter/support.h"

/* The variable and the type of the result of the function that is being inlined. */
static struct result {
    size_t variable;
    int type;
} result;

static void write_statement(const struct node *node);

static void write_assignment(size_t variable, int type, const struct node *value)
{
    size_t opened = STEP_OPEN(STEP_ASSIGN, .type = type, .number = variable);
    expressions_write(value);
    step_list_close(opened);
}

/* Its value is NULL if it has none. */
static void write_declaration(const struct node *declaration, const struct node *value)
{
    if (step_list_is_variable(declaration)) {
        size_t variable = step_list_push_variable(declaration);
        STEP_ADD_LEAF(STEP_FORGET_VARIABLE, .number = variable);
        if (value)
            write_assignment(variable, step_list_type(declaration->type), value);
    } else if (value) {
        expressions_write(value);
    } else if (expressions_follow_private) {
        STEP_ADD_LEAF(STEP_FORGET_OBJECT, .number = step_list_object(declaration));
    }
}

static void write_own_call(const struct node *call)
{
    const struct node *function = tree_declaration(call)->definition;
    if (!function || tree_declaration(call)->is_kernel ||
        clang_Cursor_getNumArguments(function->cursor) != (int)call->count - 1) {
        step_list_give_up();
        return;
    }
    size_t outer = STEP_OPEN(STEP_LAST), variables = step_list_variable_count(), argument = 1;
    struct result own = {step_list_push_variable(NULL), step_list_type(call->type)}, callers = result;
    STEP_ADD_LEAF(STEP_FORGET_VARIABLE, .number = own.variable);
    for (size_t i = 0; i < function->count; i++)
        if (function->children[i]->kind == CXCursor_ParmDecl)
            write_declaration(function->children[i], call->children[argument++]);
    result = own;
    size_t opened = STEP_OPEN(STEP_CALL);
    write_statement(call_graph_body(function));
    step_list_close(opened);
    result = callers;
    if (call->type.kind != CXType_Void)
        STEP_ADD_LEAF(STEP_VARIABLE, .number = own.variable);
    step_list_pop_variables(variables);
    step_list_close(outer);
}

/* NULL stands for a statement that does nothing. */
static void write_three(struct protocol_step step, const struct node *condition, const struct node *first,
                        const struct node *second)
{
    size_t opened = step_list_open(step);
    if (condition)
        expressions_write(condition);
    else
        STEP_ADD_LEAF(STEP_CONSTANT, .number = 1);
    write_statement(first);
    write_statement(second);
    step_list_close(opened);
}

/* Clauses that are left out have no node, so they are told apart by the semicolons in front of them. */
static void write_for(const struct node *node)
{
    const struct node *clauses[3] = {0};
    for (size_t i = 0, at = node->first, clause = 0; i + 1 < node->count; at = node->children[i++]->last) {
        for (; at < node->children[i]->first; at++)
            clause += token_is(&tree_tokens.items[at], ";");
        clauses[clause < 2 ? clause : 2] = node->children[i];
    }
    write_statement(clauses[0]);
    write_three((struct protocol_step){STEP_LOOP}, clauses[1], tree_last_child(node), clauses[2]);
}

static void write_contents(const struct node *node)
{
    switch (node->kind) {
    case CXCursor_VarDecl:
        if (lvalue_is_automatic(node))
            write_declaration(node, tree_initializer(node));
        break;
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_UnexposedStmt: /* one with an attribute */
    case CXCursor_NullStmt:
        for (size_t i = 0; i < node->count; i++)
            write_statement(node->children[i]);
        break;
    case CXCursor_IfStmt:
        write_three((struct protocol_step){STEP_CHOICE}, node->children[0], node->children[1],
                    node->count > 2 ? node->children[2] : NULL);
        break;
    case CXCursor_ForStmt:
        write_for(node);
        break;
    case CXCursor_WhileStmt:
        write_three((struct protocol_step){STEP_LOOP}, node->children[0], node->children[1], NULL);
        break;
    case CXCursor_DoStmt:
        write_three((struct protocol_step){STEP_LOOP, .number = 1}, node->children[1], node->children[0],
                    NULL);
        break;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
        STEP_ADD_LEAF(node->kind == CXCursor_BreakStmt ? STEP_BREAK : STEP_CONTINUE);
        break;
    case CXCursor_ReturnStmt:
        if (node->count)
            write_assignment(result.variable, result.type, node->children[0]);
        STEP_ADD_LEAF(STEP_RETURN);
        break;
    default:
        if (clang_isExpression(node->kind))
            expressions_write(node);
        else if (!clang_isDeclaration(node->kind))
            step_list_give_up();
    }
}

static void write_statement(const struct node *node)
{
    size_t opened = STEP_OPEN(STEP_UNKNOWN), variables = step_list_variable_count();
    if (node && !step_list_is_given_up())
        write_contents(node);
    if (node && (node->kind == CXCursor_CompoundStmt || node->kind == CXCursor_ForStmt))
        step_list_pop_variables(variables);
    step_list_close(opened);
}

static void write_parameter(const struct node *parameter)
{
    int position = tree_parameter_position(parameter), type = step_list_type(parameter->type);
    size_t opened = STEP_OPEN(STEP_ASSIGN, .type = type, .number = step_list_push_variable(parameter));
    if (type)
        STEP_ADD_LEAF(STEP_ARGUMENT, .type = type, .number = position);
    else
        STEP_ADD_LEAF(STEP_OBJECT, .number = step_list_object(parameter), .detail = position,
                      .alignment = lvalue_declared_alignment(parameter),
                      .space = lvalue_pointee_space(parameter));
    step_list_close(opened);
}

static void write_kernel(const struct node *kernel)
{
    step_list_begin();
    size_t outer = STEP_OPEN(STEP_CALL), opened = STEP_OPEN(STEP_UNKNOWN);
    result = (struct result){step_list_push_variable(NULL)};
    for (size_t i = 0; i < kernel->count; i++)
        if (kernel->children[i]->kind == CXCursor_ParmDecl && step_list_is_variable(kernel->children[i]))
            write_parameter(kernel->children[i]);
    write_statement(call_graph_body(kernel));
    step_list_close(opened);
    step_list_close(outer);
    step_list_end(tree_text(kernel->name));
}

/* libclang has values of its own for the driver's macros, outside conditions. */
static bool uses_driver_macro(void)
{
    for (size_t i = 0; i < tree_tokens.count; i++) {
        const char *text = tree_text(i);
        if (starts_with(text, "__OPENCL_") || starts_with(text, "__opencl_") ||
            starts_with(text, "cl_khr_") ||
            is_one_of(text, "__IMAGE_SUPPORT__ __ENDIAN_LITTLE__ FP_ILOGB0 FP_ILOGBNAN"))
            return true;
    }
    return false;
}

void statements_write_kernels(const struct node *root, unsigned checks)
{
    if (uses_driver_macro())
        return;
    expressions_follow_private = checks & PROTOCOL_CHECK_UNINITIALIZED;
    expressions_write_own_call = write_own_call;
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (first && first->is_kernel && first->definition == root->children[i])
            write_kernel(root->children[i]);
    }
}
