#include "rewriter/sites/sites.h"

#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/lanes.h"
#include "rewriter/support.h"

#include <stdlib.h>

static struct site *sites;
static size_t site_count, pointer_bytes;
static struct node *current_function;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void add(struct site site)
{
    site.function = current_function;
    if (site.space != CLB_GLOBAL && site.space != CLB_CONSTANT)
        site.alignment = least(site.alignment, SCRATCH_ALIGNMENT);
    APPEND(sites, site_count, site);
    if (!site.node->first_site)
        site.node->first_site = site_count;
}

/* Packed structs and typedefs can promise less than the type's own alignment. */
static size_t promised_alignment(const struct node *node, size_t alignment)
{
    for (const struct node *container; (container = lvalue_container(node)); node = container) {
        bool is_last = lvalue_is_pointer(container);
        if (!lvalue_is_swizzle(node))
            alignment = least(alignment, type_alignment(clang_getCursorType(node->cursor)));
        if (node->kind == CXCursor_MemberRefExpr) {
            CXCursor field = clang_getCursorReferenced(node->cursor);
            long long offset = clang_Cursor_getOffsetOfField(field) / 8;
            CXType declared = clang_getCursorType(container->cursor);
            alignment = least(alignment, offset > 0 ? (size_t)(offset & -offset) : alignment);
            alignment =
                least(alignment, type_alignment(clang_getCursorType(clang_getCursorSemanticParent(field))));
            alignment = least(
                alignment,
                type_alignment(declared.kind == CXType_Pointer ? clang_getPointeeType(declared) : declared));
        }
        if (is_last)
            break;
    }
    return alignment;
}

static enum site_kind kind_of(const struct node *lvalue)
{
    const struct node *parent = lvalue->parent;
    if (parent->kind == CXCursor_GCCAsmStmt) {
        const char *constraint = tree_text(lvalue->first - 2);
        return starts_with(constraint, "\"=")   ? SITE_WRITE
               : starts_with(constraint, "\"+") ? SITE_READ_WRITE
                                                : SITE_READ;
    }
    return tree_changed_by(parent) != lvalue ? SITE_READ
           : tree_is_binary(parent, "=")     ? SITE_WRITE
                                             : SITE_READ_WRITE;
}

/* Images, samplers and pipes are handles, whose bytes a program cannot reach. */
static bool is_handle(CXType type)
{
    return (type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLSampler) || type.kind == CXType_Pipe;
}

/* Whether node stands for memory that has an address. A field of a function's result does not. */
static bool is_in_memory(const struct node *node)
{
    if (lvalue_is_array(node) || lvalue_is_component(node))
        return false;
    if (!lvalue_is_surely_inside(node))
        return true;
    const struct node *root = lvalue_root(node, &(bool){false});
    if (root->kind != CXCursor_DeclRefExpr)
        return lvalue_is_array(root) || root->kind == CXCursor_CompoundLiteralExpr;
    const struct node *variable = tree_declaration(root);
    return variable && variable->kind != CXCursor_FunctionDecl && !is_handle(root->type);
}

/* Follows the swizzles and subscripts from `part` outwards. */
static void select_lanes(struct site *site, const struct node *part)
{
    struct lanes lanes = lanes_all(site->type);
    site->swizzle = lvalue_is_swizzle(part) ? part : NULL;
    for (long long index; part && !site->picks_lane; part = lvalue_enclosing_part(part)) {
        if (lvalue_is_swizzle(part))
            lanes = lanes_swizzle(lanes, part);
        else if (tree_constant(lvalue_index(part), &index) && (size_t)index < lanes.count)
            lanes = (struct lanes){1, {lanes.index[index]}};
        else
            site->picks_lane = true;
    }
    site->lanes = lanes_mask(lanes) & ~(clang_getNumElements(site->type) == 3 ? UINT64_C(8) : 0);
    site->lane_bytes = type_size(clang_getElementType(site->type));
}

/* When the token that makes the access comes from a macro, the report names the macro too. */
static size_t accessing_token(const struct node *node)
{
    return !lvalue_container(node) || tree_is_unary(node, "*")
               ? node->first
               : least(node->children[0]->last + 1, node->last);
}

static void find_lvalue(struct node *node)
{
    if ((node->kind != CXCursor_DeclRefExpr && !lvalue_container(node)) || !is_in_memory(node))
        return;
    /* In s.f only the field is accessed. In v.xy the vector is, and its lanes are what is used. */
    const struct node *part = lvalue_enclosing_part(node), *used = node;
    if (part && !lvalue_is_component(part))
        return;
    while (lvalue_enclosing_part(used))
        used = lvalue_enclosing_part(used);
    used = tree_with_parentheses(used);
    bool through_pointer;
    const struct node *root = lvalue_root(node, &through_pointer);
    CXType type = lvalue_is_arrow_swizzle(node) ? lvalue_pointee(lvalue_container(node)) : node->type;
    struct site site = {kind_of(used),
                        FORM_LVALUE,
                        node,
                        .token = accessing_token(node),
                        .space = through_pointer ? lvalue_pointee_space(root) : type_space(root->type),
                        .type = type,
                        .bytes = type_size(type),
                        .alignment = promised_alignment(node, type_alignment(type))};
    /* libclang gives a parameter that is declared as an array the type of that array. */
    if (root == node && lvalue_is_pointer(node) && type.kind != CXType_Pointer) {
        site.bytes = site.alignment = pointer_bytes;
        site.space = CLB_PRIVATE;
    }
    /* NVIDIA's events lie four bytes apart, although its sizeof says eight. */
    if (type.kind == CXType_OCLEvent)
        site.alignment = 1;
    if (part || lvalue_is_arrow_swizzle(node))
        select_lanes(&site, lvalue_is_arrow_swizzle(node) ? node : part);
    if (site.bytes && !tree_is_unary(used->parent, "&"))
        add(site);
}

static void find_initializer(struct node *variable)
{
    if (tree_initializer(variable) && lvalue_is_automatic(variable) && !is_handle(variable->type))
        add((struct site){SITE_WRITE, FORM_INITIALIZER, variable, .token = variable->name,
                          .space = CLB_PRIVATE, .type = variable->type, .bytes = type_size(variable->type),
                          .alignment = type_alignment(variable->type)});
}

static bool has_pointer(const struct node *call, size_t argument)
{
    return argument + 1 < call->count && lvalue_is_pointer(call->children[argument + 1]);
}

/* An access to the one element that an argument points to. */
static struct site through_argument(struct node *call, size_t argument, enum site_kind kind,
                                    enum site_form form)
{
    struct node *converted = call->children[argument + 1], *pointer = tree_strip(converted);
    if (!lvalue_is_pointer(pointer) && !lvalue_is_array(pointer))
        pointer = converted;
    CXType element = lvalue_pointee(converted);
    return (struct site){kind,
                         form,
                         call,
                         .token = call->first,
                         .space = lvalue_pointee_space(pointer),
                         .type = element,
                         .bytes = type_size(element),
                         .alignment = type_alignment(element),
                         .argument = argument,
                         .pointer = pointer};
}

/* vloadN, vstoreN, and their _half and a_half forms. */
static void find_vector_move(struct node *call, const char *name, bool stores)
{
    size_t pointer = stores ? 2 : 1, count = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    if (!has_pointer(call, pointer))
        return;
    struct site site = through_argument(call, pointer, stores ? SITE_WRITE : SITE_READ, FORM_VECTOR_MOVE);
    size_t element = site.bytes;
    bool aligned = strstr(name, "a_half");
    site.bytes = (count ? count : 1) * element;
    site.stride = aligned && count == 3 ? 4 * element : site.bytes;
    site.alignment = aligned ? site.stride : element;
    add(site);
}

static void add_bytes(struct node *call, size_t argument, enum site_kind kind)
{
    struct site site = through_argument(call, argument, kind, FORM_BYTES);
    site.bytes = site.alignment = 1;
    add(site);
}

static void find_builtin(struct node *call)
{
    const char *name = sites_callee(call);
    size_t last = call->count - 2;
    if (starts_with(name, "vload") || starts_with(name, "vstore")) {
        find_vector_move(call, name, starts_with(name, "vstore"));
    } else if ((starts_with(name, "atom_") || starts_with(name, "atomic_")) && has_pointer(call, 0)) {
        add(through_argument(call, 0, SITE_ATOMIC, FORM_ATOMIC));
        if (starts_with(name, "atomic_compare_exchange") && has_pointer(call, 1))
            add(through_argument(call, 1, SITE_READ_WRITE, FORM_ATOMIC));
    } else if (is_one_of(name, "fract frexp lgamma_r modf remquo sincos") && has_pointer(call, last)) {
        add(through_argument(call, last, SITE_WRITE, FORM_SECOND_RESULT));
    } else if (is_one_of(name, "async_work_group_copy async_work_group_strided_copy") &&
               has_pointer(call, 0) && has_pointer(call, 1)) {
        add(through_argument(call, 0, SITE_WRITE, FORM_GROUP_COPY));
        add(through_argument(call, 1, SITE_READ, FORM_GROUP_COPY));
    } else if (is_one_of(name, "__builtin_memset __builtin_memcpy __builtin_memmove") &&
               has_pointer(call, 0)) {
        add_bytes(call, 0, SITE_WRITE);
        if (has_pointer(call, 1))
            add_bytes(call, 1, SITE_READ);
    } else if (is_one_of(name, "barrier work_group_barrier sub_group_barrier wait_group_events")) {
        add((struct site){SITE_BARRIER, FORM_BARRIER, call, .token = call->first});
    }
}

static void find_within(struct node *node, bool in_kernel)
{
    if (node->kind == CXCursor_VarDecl)
        find_initializer(node);
    else if (node->kind == CXCursor_CallExpr && node->count > 1 && !call_graph_is_own(node))
        find_builtin(node);
    else if (node->kind == CXCursor_ReturnStmt && in_kernel)
        add((struct site){SITE_EXIT, FORM_EXIT, node, .token = node->first});
    else
        find_lvalue(node);
    for (size_t i = 0; i < node->count; i++)
        if (sites_is_evaluated(node, node->children[i]))
            find_within(node->children[i], in_kernel);
    if (node->parent == current_function && in_kernel)
        add((struct site){SITE_EXIT, FORM_EXIT, node, .token = node->last});
}

void sites_find(struct node *root, int address_bits)
{
    pointer_bytes = address_bits / 8;
    for (size_t i = 0; i < root->count; i++) {
        current_function = root->children[i];
        const struct node *first = tree_declaration(current_function);
        if (first && first->is_needed && call_graph_body(current_function))
            find_within(call_graph_body(current_function), first->is_kernel);
    }
}

struct site *sites_all(size_t *count)
{
    *count = site_count;
    return sites;
}

struct site *sites_at(const struct node *node, size_t index)
{
    size_t at = node->first_site - 1 + index;
    return node->first_site && at < site_count && sites[at].node == node ? &sites[at] : NULL;
}

bool sites_is_evaluated(const struct node *parent, const struct node *child)
{
    switch (parent->kind) {
    case CXCursor_UnaryExpr: /* sizeof, alignof and vec_step */
    case CXCursor_ParmDecl:
    case CXCursor_TypedefDecl:
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl:
    case CXCursor_StaticAssert:
        return false;
    case CXCursor_VarDecl:
        return child == tree_initializer(parent) && lvalue_is_automatic(parent);
    case CXCursor_CaseStmt:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return child == tree_last_child(parent);
    default:
        return true;
    }
}

const char *sites_callee(const struct node *call)
{
    return tree_text(tree_strip(call->children[0])->first);
}

unsigned sites_use(const struct site *site)
{
    if (site->kind != SITE_ATOMIC)
        return (site->kind != SITE_WRITE ? CLB_NO_READ : 0) | (site->kind != SITE_READ ? CLB_NO_WRITE : 0);
    const char *name = sites_callee(site->node);
    if (starts_with(name, "atomic_load"))
        return CLB_NO_READ;
    bool only_stores = starts_with(name, "atomic_store") || starts_with(name, "atomic_flag_clear") ||
                       strcmp(name, "atomic_init") == 0 ||
                       (is_one_of(name, "atom_xchg atomic_xchg atomic_exchange atomic_exchange_explicit") &&
                        tree_is_discarded(site->node));
    return only_stores ? CLB_NO_WRITE : CLB_NO_READ | CLB_NO_WRITE;
}

bool sites_is_atomic_expression(const struct node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->count && node->children[0]->first > node->first &&
           starts_with(tree_text(node->first), "__") && strstr(tree_text(node->first), "atomic");
}

/* As ranges, such as "0-3,8-11". */
static void print_bytes(struct strbuf *out, const struct site *site)
{
    strbuf_add(out, site->picks_lane                                            ? "within "
                    : site->form == FORM_GROUP_COPY || site->form == FORM_BYTES ? "each "
                                                                                : "");
    if (!site->lanes)
        strbuf_printf(out, "0-%zu ", site->bytes - 1);
    for (uint64_t rest = site->lanes; rest;) {
        size_t first = __builtin_ctzll(rest), end = first;
        for (; end < MOST_LANES && rest >> end & 1; end++)
            rest ^= UINT64_C(1) << end;
        strbuf_printf(out, "%zu-%zu%s", first * site->lane_bytes, end * site->lane_bytes - 1,
                      rest ? "," : " ");
    }
}

void sites_print(struct strbuf *out)
{
    for (size_t i = 0; i < site_count; i++) {
        const struct site *site = &sites[i];
        const struct place *place = tree_tokens.items[site->token].place;
        strbuf_printf(out, "%s:%d: %s: %s ", place->file, place->line, tree_text(site->function->name),
                      protocol_kind_name(site->kind));
        if (site->space) {
            strbuf_printf(out, "%s ", protocol_space_name(site->space));
            print_bytes(out, site);
        }
        bool is_one_token = site->form == FORM_INITIALIZER || site->form == FORM_EXIT;
        strbuf_printf(out, "%s\n",
                      is_one_token ? tree_text(site->token) : tokens_spell(tree_tokens_of(site->node)));
    }
}
