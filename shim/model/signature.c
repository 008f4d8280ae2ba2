#include "model/signature.h"

#include "common/hash_map.h"
#include "common/heap.h"

#include <stdlib.h>
#include <string.h>

enum { BUDGET = 2 * 1024 * 1024, MOST_ARGUMENTS = 65536 };

unsigned signature_type_size(const char *type)
{
    static const struct {
        const char *name;
        unsigned size;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
    if (strncmp(type, "unsigned ", 9) == 0)
        type += 9;
    size_t length = strcspn(type, "0123456789* ");
    char *end;
    unsigned long lanes = strtoul(type + length, &end, 10);
    bool vector = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
    end += *end == ' ';
    if ((lanes && !vector) || (*end && strcmp(end, "*") != 0))
        return 0;
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (strlen(scalars[i].name) == length && strncmp(type, scalars[i].name, length) == 0)
            return scalars[i].size * (lanes == 3 ? 4 : vector ? lanes : 1);
    return 0;
}

/* A program's own name for a pointer may well have "image" in it. */
static bool names_image(const char *type)
{
    static const char *const names[] = {
        "image1d_t",       "image1d_array_t", "image1d_buffer_t",      "image2d_t",
        "image2d_array_t", "image2d_depth_t", "image2d_array_depth_t", "image3d_t"};
    const char *space = strrchr(type, ' ');
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(space ? space + 1 : type, names[i]) == 0)
            return true;
    return false;
}

static enum declared classify(const char *type, cl_uint space, cl_uint access, cl_bitfield qualifiers)
{
    if (qualifiers & CL_KERNEL_ARG_TYPE_PIPE || strcmp(type, "queue_t") == 0)
        return DECLARED_OTHER;
    if (strcmp(type, "sampler_t") == 0)
        return DECLARED_SAMPLER;
    if (!strchr(type, '*') && (access != CL_KERNEL_ARG_ACCESS_NONE || space == CL_KERNEL_ARG_ADDRESS_GLOBAL))
        return names_image(type) ? DECLARED_IMAGE : DECLARED_UNKNOWN;
    return space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? DECLARED_GLOBAL
           : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? DECLARED_CONSTANT
           : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? DECLARED_LOCAL
           : strchr(type, '*')                       ? DECLARED_UNKNOWN
                                                     : DECLARED_VALUE;
}

static struct declaration read_declaration(const struct driver *driver, cl_kernel kernel, cl_uint index)
{
    cl_uint space, access;
    cl_bitfield qualifiers = 0;
    const char *type;
    if (driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                   NULL) ||
        driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                                   NULL) ||
        driver->clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                                   &qualifiers, NULL) ||
        !(type = driver_ask_name(
              driver, (struct text_query){FN_clGetKernelArgInfo, kernel, CL_KERNEL_ARG_TYPE_NAME, index})))
        return (struct declaration){0};
    enum declared kind = classify(type, space, access, qualifiers);
    return (struct declaration){
        .kind = kind,
        .name = driver_ask_name(
            driver, (struct text_query){FN_clGetKernelArgInfo, kernel, CL_KERNEL_ARG_NAME, index}),
        .type = type,
        .size = signature_type_size(type),
        .read_only = kind == DECLARED_IMAGE
                         ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                         : kind == DECLARED_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST,
        .write_only = kind == DECLARED_IMAGE && access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
    };
}

static uint64_t key_of(const struct signature *signature)
{
    uint64_t key = hash_mix(signature->count, (uintptr_t)signature->name);
    for (const struct declaration *at = signature->at; at < signature->at + signature->count; at++) {
        key = hash_mix(hash_mix(key, (uintptr_t)at->name), (uintptr_t)at->type);
        key = hash_mix(key, at->kind * 4 + at->read_only * 2 + at->write_only);
    }
    return key | 1;
}

const struct signature *signature_read(const struct driver *driver, cl_kernel kernel)
{
    static struct hash_map signatures;
    static atomic_size_t spent;
    struct text_query name_query = {FN_clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME};
    cl_uint count = MOST_ARGUMENTS;
    driver->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    size_t size = sizeof(struct signature) + count * sizeof(struct declaration);
    const char *name = count < MOST_ARGUMENTS ? driver_ask_name(driver, name_query) : NULL;
    struct signature *signature = name ? heap_alloc(size) : NULL;
    if (!signature)
        return NULL;
    signature->name = name;
    signature->count = count;
    for (cl_uint i = 0; i < count; i++)
        signature->at[i] = read_declaration(driver, kernel, i);

    /* A program that generates kernels without end gets one anonymous signature for each count. */
    if (spent > BUDGET && !hash_map_get(&signatures, key_of(signature))) {
        signature->name = "(name not kept)";
        memset(signature->at, 0, count * sizeof *signature->at);
    }
    struct signature *kept = hash_map_add(&signatures, key_of(signature), signature);
    if (kept == signature)
        spent += size;
    else
        heap_free(signature);
    return kept;
}

void signature_add_declaration(struct strbuf *text, const struct declaration *declaration)
{
    if (!declaration->type) {
        strbuf_add(text, "argument");
        return;
    }
    enum declared kind = declaration->kind;
    const char *type = declaration->type;
    const char *prefix = kind == DECLARED_GLOBAL     ? (declaration->read_only ? "global const " : "global ")
                         : kind == DECLARED_CONSTANT ? "constant "
                         : kind == DECLARED_LOCAL    ? "local "
                         : declaration->write_only   ? "write_only "
                                                     : "";
    int length = (int)strcspn(type, "*");
    strbuf_printf(text, "%s%.*s%s%s%s", prefix, length, type, length && type[length - 1] == ' ' ? "" : " ",
                  type + length, declaration->name ? declaration->name : "");
}

struct phrase signature_label(const struct signature *signature, unsigned index)
{
    const char *name = index < signature->count ? signature->at[index].name : NULL;
    return name ? phrase_printf("argument %u \"%.64s\"", index, name) : phrase_printf("argument %u", index);
}

struct phrase signature_element_type(const struct declaration *declared)
{
    const char *type = declared->type ? declared->type : "its element";
    int length = (int)strcspn(type, "*");
    return phrase_printf("%.*s", length - (length && type[length - 1] == ' '), type);
}
