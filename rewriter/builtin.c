/* Each call becomes a statement expression that evaluates the arguments once and in order, as __clb_a0,
 * __clb_a1 and so on, checks what they point to, and then makes the call. */
#include "builtin.h"

#include "access.h"
#include "catalog.h"
#include "emit.h"
#include "origin.h"

#include <stdlib.h>
#include <string.h>

struct call {
    struct node *node;
    const char *name;
    struct node **arguments;
    size_t count;
    const char *wrapper; /* the start of a macro call that stands for "name(", or NULL */
};

/* What a call does through one of its arguments. */
struct use {
    size_t argument;
    const char *kind;
    const char *offset, *bytes; /* OpenCL C; NULL for the element pointed to */
    size_t alignment;           /* 0 for that of the element */
    bool by_whole_group;
};

static CXType element_of(const struct call *call, size_t argument)
{
    return shape_pointee(call->arguments[argument]);
}

static bool is_pointer(const struct call *call, size_t argument)
{
    return argument < call->count && shape_is_pointer(call->arguments[argument]);
}

/* The argument is held as it was written, before any conversion to the type of the parameter. */
static const char *check(const struct call *call, struct use use)
{
    struct node *converted = call->arguments[use.argument], *pointer = tree_strip(converted);
    if (!shape_is_pointer(pointer) && !shape_is_array(pointer))
        pointer = converted;
    enum clb_space space = shape_pointee_space(pointer);
    CXType element = element_of(call, use.argument);
    size_t alignment = access_alignment(use.alignment ? use.alignment : type_alignment(element), space);
    if (!converted->site)
        converted->site = catalog_site(call->node, call->node->first, use.kind, alignment) + 1;
    return format("__clb_allow(__clb, %s(%u), (size_t)__clb_a%zu + %s, %s, %d, 0, %s, %zu)",
                  use.by_whole_group ? "__CLB_GROUP_SITE" : "__CLB_SITE", converted->site - 1, use.argument,
                  use.offset ? use.offset : "0", origin_of(pointer), space,
                  use.bytes ? use.bytes : format("%zu", type_size(element)), alignment);
}

/* Holds the first count arguments, and gives them as a list. */
static const char *hold_arguments(struct buffer *out, const struct call *call, size_t count)
{
    struct buffer list = {0};
    buffer_print(out, "({ ");
    for (size_t i = 0; i < count; i++) {
        buffer_print(out, "__auto_type __clb_a%zu = (%s); ", i, emit_to_string(call->arguments[i]));
        buffer_print(&list, "%s__clb_a%zu", i ? ", " : "", i);
    }
    return buffer_text(&list);
}

/* A call that is not allowed is not made, and gives zero. */
static void emit_guarded(struct buffer *out, const struct call *call, const char *allowed)
{
    const char *start = call->wrapper ? call->wrapper : format("%s(", call->name);
    const char *made = format("%s%s)", start, hold_arguments(out, call, call->count));
    if (call->node->type.kind == CXType_Void)
        buffer_print(out, "if (%s) %s; }) ", allowed, made);
    else
        buffer_print(out, "__typeof__(%s) __clb_r = 0; if (%s) __clb_r = %s; __clb_r; }) ", made, allowed,
                     made);
}

/* vloadN, vstoreN, and their _half and a_half forms. */
static bool emit_vector_move(struct buffer *out, struct call *call)
{
    bool stores = starts_with(call->name, "vstore");
    size_t pointer = stores ? 2 : 1;
    if ((!stores && !starts_with(call->name, "vload")) || !is_pointer(call, pointer))
        return false;
    size_t count = strtoul(call->name + strcspn(call->name, "0123456789"), NULL, 10);
    size_t element = type_size(element_of(call, pointer));
    bool aligned = strstr(call->name, "a_half");
    count = count ? count : 1;
    size_t stride = (aligned && count == 3 ? 4 : count) * element;
    struct use use = {
        .argument = pointer,
        .kind = stores ? "write" : "read",
        .offset = format("(size_t)__clb_a%zu * %zu", pointer - 1, stride),
        .bytes = format("%zu", count * element),
        .alignment = aligned ? stride : element,
    };
    if (count >= 8 && strstr(call->name, "_half") && !aligned)
        call->wrapper = format("__CLB_%s_HALVES(%s, %zu, %s, ", stores ? "STORE" : "LOAD", call->name, count,
                               space_qualifier(shape_pointee_space(call->arguments[pointer])));
    emit_guarded(out, call, check(call, use));
    return true;
}

static bool emit_atomic(struct buffer *out, const struct call *call)
{
    if ((!starts_with(call->name, "atom_") && !starts_with(call->name, "atomic_")) || !is_pointer(call, 0))
        return false;
    const char *allowed = check(call, (struct use){.argument = 0, .kind = "atomic"});
    if (starts_with(call->name, "atomic_compare_exchange") && is_pointer(call, 1))
        allowed = format("%s & %s", allowed, check(call, (struct use){.argument = 1, .kind = "write"}));
    emit_guarded(out, call, allowed);
    return true;
}

/* The first result is still wanted when the second has nowhere to go. */
static bool emit_second_result(struct buffer *out, const struct call *call)
{
    size_t last = call->count - 1;
    if (!is_one_of(call->name, "fract frexp lgamma_r modf remquo sincos") || !is_pointer(call, last))
        return false;
    const char *allowed = check(call, (struct use){.argument = last, .kind = "write"});
    const char *inputs = hold_arguments(out, call, last);
    buffer_print(
        out,
        "__auto_type __clb_a%zu = (%s); __CLB_VALUE_TYPE(*__clb_a%zu) __clb_second; "
        "__auto_type __clb_r = %s(%s, &__clb_second); if (%s) *__clb_a%zu = __clb_second; __clb_r; }) ",
        last, emit_to_string(call->arguments[last]), last, call->name, inputs, allowed, last);
    return true;
}

/* Every work-item must reach the copy, so a bad one is made with no elements. */
static bool emit_group_copy(struct buffer *out, const struct call *call)
{
    bool strided = strcmp(call->name, "async_work_group_strided_copy") == 0;
    if ((!strided && strcmp(call->name, "async_work_group_copy") != 0) || !is_pointer(call, 0) ||
        !is_pointer(call, 1))
        return false;
    const char *allowed[2];
    for (size_t i = 0; i < 2; i++) {
        bool has_stride = strided && shape_pointee_space(call->arguments[i]) == CLB_GLOBAL;
        const char *bytes = format("__clb_span(__clb_a2, %s, %zu)", has_stride ? "__clb_a3" : "1",
                                   type_size(element_of(call, i)));
        allowed[i] =
            check(call, (struct use){i, i ? "read" : "write", .bytes = bytes, .by_whole_group = true});
    }
    hold_arguments(out, call, call->count - 1);
    buffer_print(out, "%s(__clb_a0, __clb_a1, __clb_a2 && (%s & %s) ? (size_t)__clb_a2 : 0, %s%s); }) ",
                 call->name, allowed[0], allowed[1], strided ? "__clb_a3, " : "",
                 emit_to_string(call->arguments[call->count - 1]));
    return true;
}

bool builtin_emit(struct buffer *out, struct node *node)
{
    if (node->kind != CXCursor_CallExpr || node->count < 2)
        return false;
    struct call call = {node, tree_text(tree_strip(node->children[0])->first), node->children + 1,
                        node->count - 1};
    if (emit_vector_move(out, &call) || emit_atomic(out, &call) || emit_second_result(out, &call) ||
        emit_group_copy(out, &call))
        return true;
    if (is_one_of(call.name, "printf prefetch wait_group_events get_fence to_global to_local to_private"))
        return false;
    for (size_t i = 0; i < call.count; i++) {
        if (is_pointer(&call, i)) {
            catalog_gap(node->first, format("what %s does with its pointer", call.name));
            catalog_needs.open |= type_holds_pointer(element_of(&call, i));
        }
    }
    return false;
}
