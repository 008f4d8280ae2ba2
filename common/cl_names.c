#include "common/cl_names.h"

#include <inttypes.h>
#include <signal.h>

const struct error_info names_errors[] = {
#define ERROR(code, name, meaning, advice) {code, #name, meaning, advice},
#include "common/errors.def"
#undef ERROR
};
const size_t names_error_count = COUNT_OF(names_errors);

struct constant {
    uint64_t value;
    const char *name;
};

/* clang-format off */
#define C(name) {name, #name}
static const struct constant channels[] = {
    C(CL_R), C(CL_A), C(CL_RG), C(CL_RA), C(CL_RGB), C(CL_RGBA), C(CL_BGRA), C(CL_ARGB), C(CL_ABGR),
    C(CL_INTENSITY), C(CL_LUMINANCE), C(CL_Rx), C(CL_RGx), C(CL_RGBx), C(CL_DEPTH), C(CL_sRGB), C(CL_sRGBx),
    C(CL_sRGBA), C(CL_sBGRA),
    C(CL_SNORM_INT8), C(CL_SNORM_INT16), C(CL_UNORM_INT8), C(CL_UNORM_INT16), C(CL_UNORM_SHORT_565),
    C(CL_UNORM_SHORT_555), C(CL_UNORM_INT_101010), C(CL_UNORM_INT_101010_2), C(CL_SIGNED_INT8),
    C(CL_SIGNED_INT16), C(CL_SIGNED_INT32), C(CL_UNSIGNED_INT8), C(CL_UNSIGNED_INT16), C(CL_UNSIGNED_INT32),
    C(CL_HALF_FLOAT), C(CL_FLOAT), {0}};
static const struct constant memory_flags[] = {
    C(CL_MEM_READ_WRITE), C(CL_MEM_WRITE_ONLY), C(CL_MEM_READ_ONLY), C(CL_MEM_USE_HOST_PTR),
    C(CL_MEM_ALLOC_HOST_PTR), C(CL_MEM_COPY_HOST_PTR), C(CL_MEM_HOST_WRITE_ONLY), C(CL_MEM_HOST_READ_ONLY),
    C(CL_MEM_HOST_NO_ACCESS), C(CL_MEM_SVM_FINE_GRAIN_BUFFER), C(CL_MEM_SVM_ATOMICS),
    C(CL_MEM_KERNEL_READ_AND_WRITE), {0}};
static const struct constant map_flags[] = {
    C(CL_MAP_READ), C(CL_MAP_WRITE), C(CL_MAP_WRITE_INVALIDATE_REGION), {0}};
static const struct constant signals[] = {C(SIGSEGV), C(SIGBUS), C(SIGABRT), C(SIGILL), C(SIGFPE),
    C(SIGTRAP), C(SIGKILL), C(SIGTERM), C(SIGINT), C(SIGHUP), C(SIGQUIT), C(SIGALRM), C(SIGXCPU), {0}};
/* clang-format on */

static struct phrase name_in(const struct constant *list, uint64_t value)
{
    for (; list->name; list++)
        if (list->value == value)
            return phrase_printf("%s", list->name);
    return phrase_printf("0x%" PRIx64, value);
}

static void add_bits(struct strbuf *text, const struct constant *list, uint64_t bits)
{
    if (!bits)
        strbuf_add(text, "0");
    for (; bits; bits &= bits - 1)
        strbuf_printf(text, "%s%s", name_in(list, bits & -bits).string, bits & (bits - 1) ? "|" : "");
}

const struct error_info *names_find_error(cl_int code)
{
    for (size_t i = 0; i < names_error_count; i++)
        if (names_errors[i].code == code)
            return &names_errors[i];
    return NULL;
}

struct phrase names_error(cl_int code)
{
    const struct error_info *error = names_find_error(code);
    return error ? phrase_printf("%s (%d)", error->name, code) : phrase_printf("error %d", code);
}

struct phrase names_format(cl_image_format format)
{
    return phrase_printf("%s/%s", name_in(channels, format.image_channel_order).string,
                         name_in(channels, format.image_channel_data_type).string);
}

struct phrase names_signal(int number)
{
    return name_in(signals, number);
}

void names_add_memory_flags(struct strbuf *text, cl_mem_flags flags)
{
    add_bits(text, memory_flags, flags);
}

void names_add_map_flags(struct strbuf *text, cl_map_flags flags)
{
    add_bits(text, map_flags, flags);
}
