#include "rewriter/sites/movable.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/lvalue.h"
#include "rewriter/support.h"

static bool declares_other_than_variables(const struct node *node)
{
    bool found = clang_isDeclaration(node->kind) && node->kind != CXCursor_VarDecl;
    for (size_t i = 0; !found && i < node->count; i++)
        found = declares_other_than_variables(node->children[i]);
    return found;
}

bool movable_allows_function(const struct node *body)
{
    for (size_t at = body->first; at < body->last; at++) {
        const char *text = tree_text(at);
        if ((tree_tokens.items[at].kind == TOKEN_DIRECTIVE && !starts_with(text, "#pragma unroll")) ||
            is_one_of(text, "__func__ __FUNCTION__ __PRETTY_FUNCTION__"))
            return false;
    }
    return !declares_other_than_variables(body);
}

struct node *movable_variable_of_function(const struct node *node)
{
    struct node *variable = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    return variable && variable->parent->kind != CXCursor_TranslationUnit ? variable : NULL;
}

static bool is_value_type(CXType type)
{
    return type_is_integer(type) || type_is_vector(type) || type.kind == CXType_Pointer ||
           type.kind == CXType_Float || type.kind == CXType_Double || type.kind == CXType_Half;
}

bool movable_is_value(const struct node *variable)
{
    return lvalue_is_automatic(variable) && !variable->address_taken && is_value_type(variable->type) &&
           !clang_isVolatileQualifiedType(variable->type);
}

bool movable_is_work_item_value(const struct node *node)
{
    return tree_is_work_item_call(node) && tree_strip(node->children[1])->kind == CXCursor_IntegerLiteral;
}

/* Images, samplers and events cannot be reached through pointers. */
static bool can_be_shared(const struct node *variable)
{
    return (is_value_type(variable->type) || variable->type.kind == CXType_Record ||
            lvalue_is_array(variable)) &&
           type_spelling(clang_getCursorType(variable->cursor));
}

static bool stays_within(const struct node *jump, const struct node *statement)
{
    const struct node *target = tree_jump_target(jump, jump->kind);
    return target->first >= statement->first && target->last <= statement->last;
}

static bool can_move(const struct node *node, const struct node *statement)
{
    switch (node->kind) {
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt:
    case CXCursor_LabelStmt:
    case CXCursor_GCCAsmStmt:
        return false;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt:
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return stays_within(node, statement);
    case CXCursor_CompoundLiteralExpr:
        return type_is_vector(node->type);
    case CXCursor_VarDecl:
        return node->parent == statement ? movable_is_value(node) && can_be_shared(node)
                                         : lvalue_is_automatic(node);
    default:
        return !movable_variable_of_function(node) || can_be_shared(movable_variable_of_function(node));
    }
}

static bool can_move_all(const struct node *node, const struct node *statement)
{
    bool can = can_move(node, statement);
    for (size_t i = 0; can && i < node->count; i++)
        can = can_move_all(node->children[i], statement);
    return can;
}

bool movable_allows_statement(const struct node *statement)
{
    return can_move_all(statement, statement) && !call_graph_synchronizes(statement);
}
