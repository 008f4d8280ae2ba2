/* Copies libclang's cursors into nodes, and answers questions of syntax. */
#include "rewriter/sites/tree.h"

#include "rewriter/support.h"

#include <string.h>

struct tokens tree_tokens;
static const size_t *token_offsets;
static CXFile source_file;
static struct node **declared_at;

size_t tree_token_at(struct tokens tokens, const size_t *offsets, CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    size_t low = 0, high = tokens.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(offsets[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

static bool is_in_source(CXSourceLocation location)
{
    CXFile file;
    clang_getFileLocation(location, &file, NULL, NULL, NULL);
    return file && clang_File_isEqual(file, source_file);
}

static bool declares(enum CXCursorKind kind)
{
    return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl || kind == CXCursor_FunctionDecl;
}

/* libclang ends (float4)(x), and whatever ends with that, before the last parenthesis. */
static void mend_end(struct node *node)
{
    size_t operand = node->kind == CXCursor_CStyleCastExpr ? tree_closing(node->first) + 1 : 0;
    if (operand && operand <= node->last && token_is(&tree_tokens.items[operand], "(") &&
        tree_closing(operand) > node->last)
        node->last = tree_closing(operand);
    if (node->count && tree_last_child(node)->first <= node->last && tree_last_child(node)->last > node->last)
        node->last = tree_last_child(node)->last;
}

/* clang makes a new declaration for a call of to_global, __builtin_memcpy and the like, to suit the address
 * spaces. Its name has no place in the source, so the call and what starts with it seem to start too late. */
static void mend_start(struct node *node)
{
    if (node->kind == CXCursor_CallExpr && (int)node->count == clang_Cursor_getNumArguments(node->cursor)) {
        size_t open = node->last;
        for (int depth = 1; depth && open;) {
            open--;
            depth += token_is(&tree_tokens.items[open], ")") - token_is(&tree_tokens.items[open], "(");
        }
        struct node *callee = allocate(sizeof *callee);
        *callee = (struct node){clang_getNullCursor(), CXCursor_DeclRefExpr, .first = open - 1,
                                .last = open - 1, .parent = node};
        APPEND(node->children, node->count, callee);
        memmove(node->children + 1, node->children, (node->count - 1) * sizeof *node->children);
        node->children[0] = callee;
    }
    if (node->count && clang_isExpression(node->kind) && node->children[0]->first < node->first)
        node->first = node->children[0]->first;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent_cursor, CXClientData data)
{
    (void)parent_cursor;
    struct node *parent = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (clang_isReference(kind) || clang_isAttribute(kind))
        return CXChildVisit_Continue;
    CXSourceRange range = clang_getCursorExtent(cursor);
    if (!is_in_source(clang_getRangeStart(range)))
        return CXChildVisit_Continue;

    struct node *node = allocate(sizeof *node);
    *node = (struct node){
        .cursor = cursor,
        .kind = kind,
        .type = clang_getCanonicalType(clang_getCursorType(cursor)),
        .first = tree_token_at(tree_tokens, token_offsets, clang_getRangeStart(range)),
        /* The end is just past a token, where there is always a space. */
        .last = tree_token_at(tree_tokens, token_offsets, clang_getRangeEnd(range)),
        .parent = parent,
    };
    if (declares(kind)) {
        node->name = tree_token_at(tree_tokens, token_offsets, clang_getCursorLocation(cursor));
        if (!declared_at[node->name])
            declared_at[node->name] = node;
    }
    APPEND(parent->children, parent->count, node);
    clang_visitChildren(cursor, add_child, node);
    mend_end(node);
    mend_start(node);
    return CXChildVisit_Continue;
}

static void mark_changed(const struct node *node)
{
    const struct node *operand = tree_is_unary(node, "&") ? node->children[0] : tree_changed_by(node);
    operand = operand ? tree_strip(operand) : NULL;
    while (operand && operand->count == 1 && token_is(&tree_tokens.items[operand->last - 1], "."))
        operand = tree_strip(operand->children[0]);
    if (operand && operand->kind == CXCursor_DeclRefExpr && tree_declaration(operand))
        tree_declaration(operand)->is_changed = true;
    for (size_t i = 0; i < node->count; i++)
        mark_changed(node->children[i]);
}

struct node *tree_build(CXTranslationUnit unit, struct tokens tokens, const size_t *offsets)
{
    tree_tokens = tokens;
    token_offsets = offsets;
    source_file = clang_getFile(unit, TREE_FILE_NAME);
    declared_at = allocate(tokens.count * sizeof *declared_at);
    struct node *root = allocate(sizeof *root);
    root->kind = CXCursor_TranslationUnit;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), add_child, root);
    mark_changed(root);
    return root;
}

const char *tree_text(size_t token)
{
    return token < tree_tokens.count ? tree_tokens.items[token].word->text : "";
}

struct tokens tree_tokens_of(const struct node *node)
{
    return (struct tokens){&tree_tokens.items[node->first], node->last - node->first + 1};
}

size_t tree_closing(size_t open)
{
    int depth = 0;
    for (size_t at = open; at < tree_tokens.count; at++) {
        depth += token_is(&tree_tokens.items[at], "(") - token_is(&tree_tokens.items[at], ")");
        if (depth == 0)
            return at;
    }
    return open;
}

struct node *tree_last_child(const struct node *node)
{
    return node->children[node->count - 1];
}

bool tree_ends_before_semicolon(const struct node *statement)
{
    while (clang_isStatement(statement->kind) && statement->kind != CXCursor_CompoundStmt &&
           statement->count && tree_last_child(statement)->last == statement->last)
        statement = tree_last_child(statement);
    return statement->kind != CXCursor_CompoundStmt && statement->kind != CXCursor_NullStmt;
}

bool tree_is_loop(const struct node *node)
{
    if (node->kind == CXCursor_DoStmt)
        return strcmp(tree_text(node->last - 2), "(") != 0 || strcmp(tree_text(node->last - 1), "0") != 0;
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt;
}

const struct node *tree_jump_target(const struct node *node, enum CXCursorKind jump)
{
    bool takes_loop = jump == CXCursor_BreakStmt || jump == CXCursor_ContinueStmt;
    bool takes_switch =
        jump == CXCursor_BreakStmt || jump == CXCursor_CaseStmt || jump == CXCursor_DefaultStmt;
    do
        node = node->parent;
    while (node->kind != CXCursor_FunctionDecl && !(takes_switch && node->kind == CXCursor_SwitchStmt) &&
           !(takes_loop && (tree_is_loop(node) || node->kind == CXCursor_DoStmt)));
    return node;
}

bool tree_is_work_item_call(const struct node *node)
{
    return node->kind == CXCursor_CallExpr && node->count == 2 && !tree_declaration(node) &&
           is_one_of(tree_text(node->first),
                     "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups");
}

bool tree_is_implicit_cast(const struct node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->count == 1 &&
           node->children[0]->first == node->first && node->children[0]->last == node->last;
}

struct node *tree_strip(const struct node *node)
{
    while (tree_is_implicit_cast(node) || (node->kind == CXCursor_ParenExpr && node->count == 1))
        node = node->children[0];
    return (struct node *)node;
}

struct node *tree_with_parentheses(const struct node *node)
{
    while (node->parent->kind == CXCursor_ParenExpr)
        node = node->parent;
    return (struct node *)node;
}

size_t tree_operator_token(const struct node *node)
{
    const struct node *operand = node->children[0];
    return operand->first > node->first ? node->first : operand->last + 1;
}

bool tree_is_unary(const struct node *node, const char *marks)
{
    return node->kind == CXCursor_UnaryOperator && node->count == 1 &&
           is_one_of(tree_text(tree_operator_token(node)), marks);
}

bool tree_is_binary(const struct node *node, const char *marks)
{
    return (node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator) &&
           node->count == 2 && is_one_of(tree_text(tree_operator_token(node)), marks);
}

bool tree_is_discarded(const struct node *node)
{
    node = tree_with_parentheses(node);
    const struct node *parent = node->parent;
    if (tree_is_binary(parent, ","))
        return node == parent->children[0] || tree_is_discarded(parent);
    if (parent->kind == CXCursor_CompoundStmt)
        return parent->parent->kind != CXCursor_StmtExpr || node != tree_last_child(parent);
    if (parent->kind == CXCursor_IfStmt)
        return node != parent->children[0];
    return (parent->kind == CXCursor_ForStmt || parent->kind == CXCursor_WhileStmt ||
            parent->kind == CXCursor_CaseStmt || parent->kind == CXCursor_DefaultStmt) &&
           node == tree_last_child(parent);
}

struct node *tree_changed_by(const struct node *node)
{
    bool changes = node->kind == CXCursor_CompoundAssignOperator || tree_is_binary(node, "=") ||
                   tree_is_unary(node, "++ --");
    return changes ? node->children[0] : NULL;
}

int tree_parameter_position(const struct node *parameter)
{
    int position = 0;
    for (struct node *const *one = parameter->parent->children; *one != parameter; one++)
        position += (*one)->kind == CXCursor_ParmDecl;
    return position;
}

struct node *tree_declaration(const struct node *node)
{
    if (node->kind == CXCursor_CallExpr && node->count)
        node = tree_strip(node->children[0]);
    if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_FunctionDecl)
        return NULL;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    if (clang_getCursorKind(declaration) == CXCursor_FunctionDecl)
        declaration = clang_getCanonicalCursor(declaration);
    /* A program may define a function that clang's header has declared. */
    if (clang_getCursorKind(declaration) == CXCursor_FunctionDecl &&
        !is_in_source(clang_getCursorLocation(declaration)))
        declaration = clang_getCursorDefinition(declaration);
    CXSourceLocation location = clang_getCursorLocation(declaration);
    if (!declares(clang_getCursorKind(declaration)) || !is_in_source(location))
        return NULL;
    return declared_at[tree_token_at(tree_tokens, token_offsets, location)];
}

struct node *tree_initializer(const struct node *variable)
{
    if (variable->kind != CXCursor_VarDecl || variable->count == 0 ||
        clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor)))
        return NULL;
    return tree_last_child(variable);
}

/* libclang's evaluation lets side effects pass. */
static bool has_effects(const struct node *node)
{
    bool found = node->kind == CXCursor_CallExpr || tree_changed_by(node) || tree_is_binary(node, ",");
    for (size_t i = 0; !found && node->kind != CXCursor_UnaryExpr && i < node->count; i++)
        found = has_effects(node->children[i]);
    return found;
}

bool tree_constant(const struct node *node, long long *value)
{
    CXEvalResult result = has_effects(node) ? NULL : clang_Cursor_Evaluate(node->cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}
