#include "rewriter/emit/joins.h"

#include "rewriter/emit/access.h"
#include "rewriter/emit/emit.h"
#include "rewriter/emit/parts.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/jumps.h"
#include "rewriter/sites/lvalue.h"

/* A block that is being written. Its jumps of one kind, from a token on, go through the join at its end. */
struct join {
    const struct node *block;
    enum CXCursorKind jump;
    size_t from;
    unsigned label;
    bool is_used;
    struct join *outer;
};

static struct join *innermost;
static bool has_barriers;

void joins_prepare(struct node *root, bool has_other_barriers)
{
    has_barriers = has_other_barriers;
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        has_barriers |= first && first->is_needed && first->synchronizes;
    }
}

bool joins_are_needed(void)
{
    return has_barriers;
}

/* A loop may also come with a function that is inlined. */
static bool may_loop(const struct node *node)
{
    bool found = tree_is_loop(node) || (node->kind == CXCursor_CallExpr && call_graph_is_own(node));
    for (size_t i = 0; !found && i < node->count; i++)
        found = may_loop(node->children[i]);
    return found;
}

/* The last statement of a block with a barrier, or else the first with a loop; NULL if it has neither. */
static const struct node *last_meeting(const struct node *block)
{
    for (size_t i = block->count; i-- > 0;)
        if (call_graph_synchronizes(block->children[i]))
            return block->children[i];
    for (size_t i = 0; i < block->count; i++)
        if (may_loop(block->children[i]))
            return block->children[i];
    return NULL;
}

static bool is_jump(const struct node *node)
{
    return node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_ContinueStmt ||
           node->kind == CXCursor_BreakStmt;
}

/* The jump that running past the end of a statement amounts to, or CXCursor_InvalidCode. */
static enum CXCursorKind jump_after(const struct node *node)
{
    const struct node *parent = node->parent;
    if (parent->kind == CXCursor_FunctionDecl)
        return CXCursor_ReturnStmt;
    if (tree_is_loop(parent))
        return CXCursor_ContinueStmt;
    if (parent->kind == CXCursor_SwitchStmt)
        return CXCursor_BreakStmt;
    bool is_last = parent->kind == CXCursor_CompoundStmt && node == tree_last_child(parent);
    return is_last || parent->kind == CXCursor_IfStmt ? jump_after(parent) : CXCursor_InvalidCode;
}

static CXType result_type(const struct node *node)
{
    return clang_getCursorResultType(tree_jump_target(node, CXCursor_ReturnStmt)->cursor);
}

static bool returns_value(const struct join *join)
{
    return join->jump == CXCursor_ReturnStmt &&
           clang_getCanonicalType(result_type(join->block)).kind != CXType_Void;
}

/* A result waits in a variable, which takes a type that can be named and assigned. */
static bool can_gather(const struct join *join)
{
    if (!returns_value(join))
        return true;
    CXType type = result_type(join->block);
    return is_jump(tree_last_child(join->block)) && emit_type_name(type) && type_is_assignable(type);
}

static void emit_join(struct strbuf *out, const struct join *join)
{
    if (!join->is_used) {
        strbuf_add(out, "__CLB_JOIN\n");
        return;
    }
    if (returns_value(join))
        strbuf_printf(&emit_frame.declarations, "%s __clb_value%u;\n",
                      emit_type_name(result_type(join->block)), join->label);
    const char *jump = join->jump == CXCursor_ContinueStmt ? "continue"
                       : join->jump == CXCursor_BreakStmt  ? "break"
                       : returns_value(join)               ? format("return __clb_value%u", join->label)
                                                           : "return";
    strbuf_printf(out, "__clb_join%u:; __CLB_JOIN %s;\n", join->label, jump);
}

/* A plain jump at the end of the block needs no label. */
static bool has_jump(const struct node *node, const struct join *join)
{
    bool found = node->kind == join->jump && node->first > join->from &&
                 !jumps_is_within(join->block, node->gathered_by) &&
                 (node->count || node != tree_last_child(join->block)) &&
                 tree_jump_target(node, join->jump) == tree_jump_target(join->block, join->jump);
    for (size_t i = 0; !found && i < node->count; i++)
        found = has_jump(node->children[i], join);
    return found;
}

/* Otherwise the optimizer sends a path that skips the barriers or the loop straight into what follows. */
static void place_inner_joins(const struct node *block)
{
    for (size_t i = 0; i + 1 < block->count; i++) {
        const struct node *statement = block->children[i];
        block->children[i + 1]->follows_join = clang_isStatement(statement->kind) &&
                                               statement->kind != CXCursor_DeclStmt &&
                                               (call_graph_synchronizes(statement) || may_loop(statement));
    }
}

void joins_emit_block(struct strbuf *out, struct node *block, size_t first)
{
    static unsigned labels;
    const struct node *meeting = has_barriers ? last_meeting(block) : NULL;
    struct join join = {block, .label = labels++, .outer = innermost};
    if (meeting) {
        const struct node *last = tree_last_child(block);
        join.jump = is_jump(last) ? last->kind : jump_after(block);
        join.from = meeting->last;
        join.is_used = has_jump(block, &join) && can_gather(&join);
        innermost = &join;
        place_inner_joins(block);
    }
    parts_emit_block(out, block, first);
    innermost = join.outer;
    if (block->parent->kind == CXCursor_FunctionDecl || (join.is_used && join.jump == CXCursor_ReturnStmt))
        access_emit_end(out, tree_last_child(tree_jump_target(block, CXCursor_ReturnStmt)));
    if (meeting)
        emit_join(out, &join);
}

static const struct join *join_for(const struct node *jump)
{
    for (const struct join *join = innermost; join; join = join->outer)
        if (join->is_used && join->jump == jump->kind && jump->first > join->from &&
            tree_jump_target(jump, jump->kind) == tree_jump_target(join->block, jump->kind))
            return join;
    return NULL;
}

/* A jump stays one statement, which its own semicolon ends. */
static bool emit_jump(struct strbuf *out, struct node *jump)
{
    const struct join *join = join_for(jump);
    const struct node *statement = jump;
    while (statement->parent->kind == CXCursor_CaseStmt || statement->parent->kind == CXCursor_DefaultStmt)
        statement = statement->parent;
    bool ends_block = innermost && statement->parent == innermost->block;
    if (!join && !ends_block)
        return false;
    const char *check = access_exit_check(jump);
    if (check)
        strbuf_printf(out, "if (%s, 0) {} else ", check);
    if (!join)
        strbuf_printf(out, "{ __CLB_JOIN %s; } ", emit_inside_to_string(jump));
    else if (jump->count)
        strbuf_printf(out, "if (%s(%s), 0) {} else goto __clb_join%u ",
                      returns_value(join) ? format("__clb_value%u = ", join->label) : "",
                      emit_to_string(jump->children[0]), join->label);
    else
        strbuf_printf(out, "goto __clb_join%u ", join->label);
    return true;
}

bool joins_emit(struct strbuf *out, struct node *node)
{
    if (is_jump(node))
        return emit_jump(out, node);
    if (node->kind != CXCursor_CompoundStmt || node->parent->kind == CXCursor_StmtExpr)
        return false;
    joins_emit_block(out, node, node->first);
    emit_tokens(out, node->last, node->last + 1);
    return true;
}
