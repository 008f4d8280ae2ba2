#include "rewriter/emit/parts.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/pass.h"
#include "rewriter/emit/provenance.h"
#include "rewriter/sites/movable.h"
#include "rewriter/sites/weight.h"

/* In the units of sites/weight.h. A lighter run is not worth a call, and a lighter function compiles fast
 * enough as it is. */
enum { PART_WEIGHT = 40, LEAST_WEIGHT = 20, LEAST_FUNCTION_WEIGHT = 500 };

/* The pieces of a part's text, and of the text that stands in its place. */
struct part {
    size_t first, end; /* its tokens */
    struct strbuf parameters, on_entry, on_exit;
    struct strbuf before_call, arguments, after_call;
    struct node **shared; /* the variables and calls that are among the parameters */
    size_t shared_count;
};

static bool may_split;   /* the function that is being written */
static size_t *last_use; /* of each variable, by the token of its name */

static void find_last_uses(const struct node *node)
{
    if (node->kind == CXCursor_DeclRefExpr && tree_declaration(node))
        last_use[tree_declaration(node)->name] = node->first;
    for (size_t i = 0; i < node->count; i++)
        find_last_uses(node->children[i]);
}

void parts_begin_function(const struct node *body)
{
    may_split = pass_is_alone() && weight_of(body) > LEAST_FUNCTION_WEIGHT && movable_allows_function(body);
    if (!may_split)
        return;
    last_use = last_use ? last_use : allocate(tree_tokens.count * sizeof *last_use);
    find_last_uses(body);
}

/* Gives the parameter through which the part reaches `place`. */
static const char *pass_address(struct part *part, const char *type, const char *place)
{
    const char *name = format("__clb_shared%zu", part->arguments.length);
    strbuf_printf(&part->parameters, ", %s *%s", type, name);
    strbuf_printf(&part->arguments, ", &%s", place);
    return name;
}

static bool is_declared_private(const struct node *variable)
{
    const struct node *declaration = variable->kind == CXCursor_ParmDecl ? variable : variable->parent;
    for (size_t at = declaration->first; at < variable->name; at++)
        if (is_one_of(tree_text(at), "private __private"))
            return true;
    return false;
}

/* libclang calls a pointer with no address space private, where the driver may take it for generic. */
static const char *declared_type(const struct node *variable)
{
    const char *type = emit_type_name(clang_getCursorType(variable->cursor)), *space;
    while (!is_declared_private(variable) && (space = strstr(type, "__private")) && strchr(space, '*'))
        type = format("%.*s%s", (int)(space - type), type, space + strlen("__private"));
    return type;
}

static const char *value_type(const struct node *variable)
{
    return format("__CLB_VALUE_TYPE(*(%s *)0)", declared_type(variable));
}

/* The part works on a copy, which its compiler can keep in a register. */
static void share_copy(struct part *part, const char *type, const char *name, bool can_change)
{
    const char *pointer =
        pass_address(part, format("__private %s%s", can_change ? "" : "const ", type), name);
    strbuf_printf(&part->on_entry, "%s %s = *%s;\n", type, name, pointer);
    if (can_change)
        strbuf_printf(&part->on_exit, "*%s = %s;\n", pointer, name);
}

static void share_variable(struct part *part, struct node *variable)
{
    const char *name = emit_name(variable);
    if (!movable_is_value(variable)) {
        const char *pointer = pass_address(part, declared_type(variable), name);
        strbuf_printf(&part->on_entry, "__CLB_MAY_ALIAS(%s)\n", pointer);
        variable->renamed = format("(*%s)", pointer);
        return;
    }
    share_copy(part, value_type(variable), name, !clang_isConstQualifiedType(variable->type));
    if (provenance_is_tracked(variable))
        share_copy(part, "__clb_origin", provenance_variable(variable), true);
}

/* PoCL would inline a part that asks for its work-item, so the caller asks. */
static void share_work_item_value(struct part *part, struct node *call)
{
    const char *text = tokens_spell(tree_tokens_of(call));
    for (size_t i = 0; i < part->shared_count && !call->renamed; i++)
        if (part->shared[i]->kind == CXCursor_CallExpr &&
            strcmp(tokens_spell(tree_tokens_of(part->shared[i])), text) == 0)
            call->renamed = part->shared[i]->renamed;
    if (call->renamed)
        return;
    APPEND(part->shared, part->shared_count, call);
    call->renamed = format("__clb_item%zu", call->first);
    strbuf_printf(&part->parameters, ", size_t %s", call->renamed);
    strbuf_printf(&part->arguments, ", %s", text);
}

static void share_within(struct part *part, struct node *node)
{
    if (movable_is_work_item_value(node)) {
        share_work_item_value(part, node);
        return;
    }
    struct node *variable = movable_variable_of_function(node);
    for (size_t i = 0; variable && i < part->shared_count; i++)
        variable = part->shared[i] == variable ? NULL : variable;
    if (variable && variable->name < part->first) {
        APPEND(part->shared, part->shared_count, variable);
        share_variable(part, variable);
    }
    for (size_t i = 0; i < node->count; i++)
        share_within(part, node->children[i]);
}

/* A variable that the part declares and later statements use is declared again behind the call. */
static void export_variable(struct part *part, struct strbuf *exports, const struct node *variable)
{
    const char *type = value_type(variable), *name = emit_name(variable);
    const char *holder = format("__clb_export%zu", variable->name);
    strbuf_printf(&part->before_call, "%s %s; ", type, holder);
    strbuf_printf(exports, "*%s = %s;\n", pass_address(part, format("__private %s", type), holder), name);
    strbuf_printf(&part->after_call, "%s %s = %s;\n", type, name, holder);
    if (!provenance_is_tracked(variable))
        return;
    const char *origin = provenance_variable(variable);
    strbuf_printf(&emit_frame.declarations, "__clb_origin %s;\n", origin);
    strbuf_printf(exports, "*%s = %s;\n", pass_address(part, "__private __clb_origin", origin), origin);
}

/* Writes the statements in a frame of their own. */
static const char *emit_statements(struct part *part, struct node *block, const char *exports)
{
    struct frame_needs outer = emit_frame;
    struct strbuf text = {0}, body = {0};
    emit_frame = (struct frame_needs){0};
    may_split = false;
    emit_span(&text, block, part->first, part->end);
    may_split = true;
    emit_frame_declarations(&body, &emit_frame);
    strbuf_printf(&body, "%s{ %s%s}\n%s", strbuf_string(&part->on_entry), strbuf_string(&text), exports,
                  strbuf_string(&part->on_exit));
    outer.calls |= emit_frame.calls;
    emit_frame = outer;
    for (size_t i = 0; i < part->shared_count; i++)
        part->shared[i]->renamed = NULL;
    return strbuf_string(&body);
}

static size_t start_of(const struct node *block, size_t statement)
{
    return statement < block->count ? emit_start(block->children[statement]) : block->last;
}

static void emit_part(struct strbuf *out, struct node *block, size_t first, size_t end)
{
    struct part part = {start_of(block, first), start_of(block, end)};
    struct strbuf exports = {0};
    for (size_t i = first; i < end; i++) {
        struct node *statement = block->children[i];
        share_within(&part, statement);
        for (size_t j = 0; statement->kind == CXCursor_DeclStmt && j < statement->count; j++)
            if (last_use[statement->children[j]->name] >= part.end)
                export_variable(&part, &exports, statement->children[j]);
    }
    const char *body = emit_statements(&part, block, strbuf_string(&exports));
    strbuf_printf(&emit_frame.parts,
                  "__CLB_PART void __CLB_EXTERNAL(__clb_part%zu)(__private __clb_state *__clb%s) {\n%s}\n",
                  part.first, strbuf_string(&part.parameters), body);
    strbuf_printf(out, "%s__CLB_CALL_PART(__CLB_EXTERNAL(__clb_part%zu)(__clb%s))\n%s",
                  strbuf_string(&part.before_call), part.first, strbuf_string(&part.arguments),
                  strbuf_string(&part.after_call));
}

/* The end of the run of statements from `first` that can make one part. A heavy statement is split within. */
static size_t end_of_run(const struct node *block, size_t first, size_t *weight)
{
    size_t end = first;
    for (*weight = 0; end < block->count && *weight < PART_WEIGHT; end++) {
        const struct node *statement = block->children[end];
        size_t added = weight_of(statement);
        if ((added > PART_WEIGHT && !clang_isExpression(statement->kind)) ||
            !movable_allows_statement(statement))
            break;
        *weight += added;
    }
    return end;
}

bool parts_may_split(const struct node *statement)
{
    return may_split && weight_of(statement) > PART_WEIGHT;
}

void parts_emit_block(struct strbuf *out, struct node *block, size_t first)
{
    size_t at = first, count = parts_may_split(block) ? block->count : 0;
    for (size_t i = 0, weight; i < count;) {
        size_t end = end_of_run(block, i, &weight);
        if (weight >= LEAST_WEIGHT) {
            emit_span(out, block, at, start_of(block, i));
            emit_part(out, block, i, end);
            at = start_of(block, end);
        }
        i = end > i ? end : i + 1;
    }
    emit_span(out, block, at, block->last);
}
