#include "rewriter/emit/traits.h"

#include "rewriter/sites/address.h"
#include "rewriter/sites/aliases.h"
#include "rewriter/sites/site_table.h"

/* As libclang's header defines the CLK_ constants of a sampler. */
enum { SAMPLER_NORMALIZED = 1, SAMPLER_ADDRESSING = 0xe, SAMPLER_LINEAR = 0x20 };

/* A kernel that looks at a local address, or calls a function that does, may be aligning it by hand. */
static void find_hand_alignment(const struct node *node, struct node *function)
{
    if (node != function && clang_isExpression(node->kind) && address_is_taken_as_integer(node) &&
        (lvalue_pointee_space(node) == CLB_LOCAL || lvalue_pointee_space(node) == CLB_GENERIC))
        tree_declaration(function)->sees_local_addresses = true;
    for (size_t i = 0; i < node->count; i++)
        find_hand_alignment(node->children[i], function);
}

static bool helpers_see_local_addresses;

void traits_prepare(struct node *root)
{
    for (size_t i = 0; i < root->count; i++) {
        const struct node *first = tree_declaration(root->children[i]);
        if (!first || !first->is_needed)
            continue;
        find_hand_alignment(root->children[i], root->children[i]);
        helpers_see_local_addresses |= !first->is_kernel && first->sees_local_addresses;
    }
}

static unsigned missing_alignments(const struct node *declaration)
{
    const struct node *kernel = declaration;
    while (kernel->parent && kernel->kind != CXCursor_FunctionDecl)
        kernel = kernel->parent;
    if (helpers_see_local_addresses || !kernel->parent || tree_declaration(kernel)->sees_local_addresses)
        return 0;
    size_t alignment = lvalue_declared_alignment(declaration);
    return alignment < SCRATCH_ALIGNMENT ? CLB_NO_ALIGNMENTS & ~(4 * alignment - 1) : 0;
}

unsigned traits_of_variable(const struct node *declaration)
{
    if (declaration->kind != CXCursor_VarDecl || type_space(declaration->type) != CLB_LOCAL)
        return lvalue_holds_lasting_pointer(declaration) ? CLB_HOLDS_POINTERS : 0;
    return missing_alignments(declaration);
}

const char *traits_of_argument(const struct node *parameter, unsigned position)
{
    if (lvalue_is_pointer(parameter) && lvalue_pointee_space(parameter) == CLB_LOCAL)
        return format("%u", missing_alignments(parameter));
    const char *all =
        format("__CLB_TRAITS(%u, %u)", position / CLB_TRAITS_PER_WORD, position % CLB_TRAITS_PER_WORD);
    if (parameter->type.kind == CXType_OCLSampler)
        return all;
    /* The mask tells the compiler that there are no others. */
    return format("%s & %d%s", all, CLB_NO_READ | CLB_NO_WRITE,
                  lvalue_is_pointer(parameter) ? " * __CLB_CHECK_FLAGS" : "");
}

const char *traits_that_matter(struct node *kernel)
{
    struct strbuf digits = {0};
    for (size_t i = 0; i < kernel->count; i++) {
        struct node *parameter = kernel->children[i];
        if (parameter->kind == CXCursor_ParmDecl)
            strbuf_printf(&digits, "%u",
                          lvalue_is_pointer(parameter) ? aliases_usage(aliases_class(parameter)).traits : 0);
    }
    return strbuf_string(&digits);
}

void traits_emit_parameters(struct strbuf *out, const struct node *kernel)
{
    for (int i = 0; i * CLB_TRAITS_PER_WORD < clang_Cursor_getNumArguments(kernel->cursor); i++)
        strbuf_printf(out, ", clb_u64 __clb_traits%d", i);
}

bool traits_has_word(const struct node *node)
{
    return type_is_image(node->type) || node->type.kind == CXType_OCLSampler;
}

const char *traits_word_variable(const struct node *parameter)
{
    return format("__clb_word%zu", parameter->name);
}

void traits_emit_word(struct strbuf *out, struct node *parameter, unsigned position)
{
    const char *word = traits_of_argument(parameter, position);
    if (type_is_image(parameter->type))
        word = format("__CLB_IMAGE(%u, %s)", site_table_object(parameter, (int)position), word);
    strbuf_printf(out, "const clb_u32 %s = %s;\n", traits_word_variable(parameter), word);
}

const char *traits_word_of(const struct node *node)
{
    node = tree_strip(node);
    const struct node *variable = node->kind == CXCursor_DeclRefExpr ? tree_declaration(node) : NULL;
    if (variable && variable->kind == CXCursor_ParmDecl && traits_has_word(variable))
        return traits_word_variable(variable);
    if (variable && traits_has_word(variable)) {
        const struct node *value = tree_initializer(variable);
        return value && value->last < node->first ? traits_word_of(value) : NULL;
    }
    long long bits;
    if (!type_is_integer(node->type) || !tree_constant(node, &bits))
        return NULL;
    if (bits & SAMPLER_ADDRESSING)
        return "0";
    return format("%d", CLB_UNCLAMPED | (bits & SAMPLER_NORMALIZED ? CLB_NORMALIZED : 0) |
                            (bits & SAMPLER_LINEAR ? CLB_LINEAR : 0));
}
