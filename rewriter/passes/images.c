#include "rewriter/passes/images.h"

#include "rewriter/emit/emit.h"
#include "rewriter/emit/traits.h"
#include "rewriter/sites/call_graph.h"
#include "rewriter/sites/site_table.h"

struct shape {
    enum CXTypeKind read_only;
    unsigned dimensions;
    bool is_array; /* its layer is the next coordinate */
};

static const struct shape shapes[] = {
    {CXType_OCLImage1dRO, 1},
    {CXType_OCLImage1dBufferRO, 1},
    {CXType_OCLImage1dArrayRO, 1, true},
    {CXType_OCLImage2dRO, 2},
    {CXType_OCLImage2dArrayRO, 2, true},
    {CXType_OCLImage3dRO, 3},
    {CXType_OCLImage2dDepthRO, 2},
    {CXType_OCLImage2dArrayDepthRO, 2, true},
};

struct image_call {
    struct node *node, *coordinates;
    struct node *sampler; /* or NULL */
    const struct shape *shape;
    bool writes;
    const char *image, *sampling; /* as OpenCL C */
};

/* libclang lists the types in the same order for each kind of access. NULL for one with several samples. */
static const struct shape *shape_of(CXType image)
{
    unsigned place = (image.kind - CXType_OCLImage1dRO) % (CXType_OCLImage1dWO - CXType_OCLImage1dRO);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (shapes[i].read_only == CXType_OCLImage1dRO + place)
            return &shapes[i];
    return NULL;
}

static bool has_integers(const struct node *coordinates)
{
    CXType type = coordinates->type;
    return type_is_integer(type_is_vector(type) ? clang_getElementType(type) : type);
}

/* The coordinate and the size of each dimension, as __clb_allow_pixel takes them. */
static const char *pixel_arguments(const struct image_call *call)
{
    static const char *const sizes[] = {"width", "height", "depth"};
    struct strbuf list = {0};
    for (unsigned i = 0; i < COUNT_OF(sizes); i++) {
        bool is_layer = call->shape->is_array && i == call->shape->dimensions;
        const char *at = type_is_vector(call->coordinates->type) ? format("__clb_at.s%u", i) : "__clb_at";
        const char *size = format("get_image_%s(%s)", is_layer ? "array_size" : sizes[i], call->image);
        if (i >= call->shape->dimensions && !is_layer)
            at = size = "0";
        else if (is_layer && !call->writes)
            at = format("__clb_layer_at(%s, %s)", at, size);
        else if (!has_integers(call->coordinates))
            at = format("__clb_pixel_at(%s, %s, %s)", at, size, call->sampling);
        strbuf_printf(&list, ", %s, %s", at, size);
    }
    return strbuf_string(&list);
}

/* As for other built-in functions, a call that is not allowed is not made, and gives zero. */
static void emit_checked(struct strbuf *out, const struct image_call *call, const char *word)
{
    struct node *node = call->node;
    struct site site = {call->writes ? SITE_WRITE : SITE_READ, .node = node, .token = node->first,
                        .function = (struct node *)tree_jump_target(node, CXCursor_ReturnStmt),
                        .space = CLB_GLOBAL};
    const char *allowed = format(
        "!(%s & CLB_UNCLAMPED) || __clb_allow_pixel(__clb, __CLB_SITE(%u), %s, %d%s)", call->sampling,
        site_table_number(&site), word, call->writes ? CLB_NO_WRITE : CLB_NO_READ, pixel_arguments(call));
    long long lanes = clang_getNumElements(call->coordinates->type);
    strbuf_printf(out, "({ %s%s __clb_at = (%s); ", has_integers(call->coordinates) ? "int" : "float",
                  lanes > 1 ? format("%lld", lanes) : "", emit_to_string(call->coordinates));
    if (call->writes) {
        strbuf_printf(out, "__auto_type __clb_color = (%s); if (%s) %s(%s, __clb_at, __clb_color); }) ",
                      emit_to_string(tree_last_child(node)), allowed, sites_callee(node), call->image);
        return;
    }
    /* libclang gives a program-scope sampler as its initializer, which NVIDIA's compiler takes for another
     * sampler. */
    struct strbuf opening = {0};
    emit_tokens(&opening, node->first, call->coordinates->first);
    const char *made = format("%s__clb_at)", strbuf_string(&opening));
    strbuf_printf(out, "__typeof__(%s) __clb_r = 0; if (%s) __clb_r = %s; __clb_r; }) ", made, allowed, made);
}

bool images_check_call(struct strbuf *out, struct node *node)
{
    if (node->kind != CXCursor_CallExpr || node->count < 3 || !type_is_image(node->children[1]->type) ||
        !emit_is_evaluated() || call_graph_is_own(node))
        return false;
    const char *name = sites_callee(node);
    struct image_call call = {node, .shape = shape_of(node->children[1]->type),
                              .writes = starts_with(name, "write_image"),
                              .image = emit_unevaluated(node->children[1])};
    call.sampler = node->children[2]->type.kind == CXType_OCLSampler ? node->children[2] : NULL;
    call.sampling = call.sampler ? traits_word_of(call.sampler) : "CLB_UNCLAMPED";
    if (call.sampling && strcmp(call.sampling, "0") == 0)
        return false;
    /* More arguments than these choose a level or a sample. */
    bool is_plain = (call.writes || starts_with(name, "read_image")) &&
                    node->count == (call.writes || call.sampler ? 4 : 3);
    const char *word = traits_word_of(node->children[1]);
    if (!is_plain || !call.shape || !call.sampling || !word) {
        site_table_add_gap(node->first, format("the coordinates of this %s", name));
        return false;
    }
    call.coordinates = node->children[call.sampler ? 3 : 2];
    emit_checked(out, &call, word);
    return true;
}
