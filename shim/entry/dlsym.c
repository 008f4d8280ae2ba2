/* The way in for programs that find OpenCL with dlopen and dlsym. The real dlsym takes RTLD_NEXT and
 * RTLD_DEFAULT from its return address, so it must be reached by a jump, which C cannot promise. */
#include "base/module.h"
#include "base/thread.h"
#include "entry/exports.h"

#include <dlfcn.h>
#include <errno.h>

/* AddressSanitizer refuses to start behind another preloaded library, for fear that it replaces malloc.
 * This is the hook that it has for defaults; clblame replaces nothing that it intercepts. */
__attribute__((visibility("default"), no_sanitize("address", "thread"))) const char *
__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

#if (defined(__x86_64__) || defined(__aarch64__)) && !defined(CLBLAME_NO_DLSYM_HOOK)

/* Returned in two registers. With no function to jump to, `answer` is the result. */
struct decision {
    void *answer, *jump;
};

struct decision dlsym_decide(void *handle, const char *name, const void *caller);

/* Loaders look into drivers with dlsym, some of them from a constructor. */
static bool is_loader(const void *caller)
{
    const struct module *module = module_at(caller);
    if (!module || !*module->handle || module_is_runtime(module))
        return module && *module->handle;
    void *library = dlopen(module->handle, RTLD_LAZY | RTLD_NOLOAD);
    const struct module *definer = library ? module_at(module_symbol(library, "clGetPlatformIDs")) : NULL;
    if (library)
        dlclose(library);
    return definer == module;
}

/* Our exports must not make it seem that OpenCL, or a newer version of it, is there. */
static struct decision hide_if_absent(void *handle, enum function_id id, const void *caller,
                                      struct decision pass)
{
    const struct driver *driver =
        handle == RTLD_DEFAULT ? driver_visible_from(caller) : driver_from_handle(RTLD_NEXT);
    if (driver && driver_has_function(driver->by_id[id]))
        return pass;
    /* The look-up fails too, and so sets dlerror. */
    return (struct decision){module_symbol(RTLD_NEXT, function_table[id].name)};
}

static struct decision decide(void *handle, enum function_id id, const void *caller, struct decision pass)
{
    const char *name = function_table[id].name;
    if (handle == RTLD_NEXT) {
        const struct module *module = module_at(caller);
        return module && !*module->handle ? hide_if_absent(handle, id, caller, pass) : pass;
    }
    void *real = module_symbol(handle, name);
    if (real && module_is_own(module_at(real)))
        return hide_if_absent(handle, id, caller, pass);
    const struct driver *driver =
        real && handle != RTLD_DEFAULT && !is_loader(caller) ? driver_from_handle(handle) : NULL;
    if (!driver)
        return pass;
    dlerror();
    return (struct decision){exports_route(id, real, driver)};
}

/* Sanitizers call dlsym while they start, before instrumented code can run. */
__attribute__((used, no_sanitize("address", "thread", "undefined"))) struct decision
dlsym_decide(void *handle, const char *name, const void *caller)
{
    struct decision decision = {.jump = module_real_dlsym()};
    if (!name || name[0] != 'c' || name[1] != 'l' || name[2] < 'A' || name[2] > 'Z' ||
        thread_state.activity != ACTIVITY_PROGRAM)
        return decision;
    int error_number = errno;
    enum function_id id = function_named(name);
    thread_state.activity = ACTIVITY_OWN;
    if (id != FUNCTION_COUNT)
        decision = decide(handle, id, caller, decision);
    thread_state.activity = ACTIVITY_PROGRAM;
    errno = error_number;
    return decision;
}

#if defined(__x86_64__)
#define TRAMPOLINE                                 \
    "endbr64\n"                                    \
    "mov (%rsp), %rdx\n"                           \
    "sub $24, %rsp\n .cfi_adjust_cfa_offset 24\n"  \
    "mov %rdi, (%rsp)\n mov %rsi, 8(%rsp)\n"       \
    "call dlsym_decide\n"                          \
    "mov (%rsp), %rdi\n mov 8(%rsp), %rsi\n"       \
    "add $24, %rsp\n .cfi_adjust_cfa_offset -24\n" \
    "test %rdx, %rdx\n jz 1f\n jmp *%rdx\n"        \
    "1: ret\n"
#else
/* hint 34 is BTI's landing pad, and x16 is a register that BTI lets a jump go through. */
#define TRAMPOLINE                                         \
    "hint 34\n"                                            \
    "stp x29, x30, [sp, #-32]!\n .cfi_def_cfa_offset 32\n" \
    ".cfi_offset 29, -32\n .cfi_offset 30, -24\n"          \
    "mov x29, sp\n stp x0, x1, [sp, #16]\n mov x2, x30\n"  \
    "bl dlsym_decide\n"                                    \
    "mov x16, x1\n cbz x16, 1f\n ldp x0, x1, [sp, #16]\n"  \
    "1: ldp x29, x30, [sp], #32\n .cfi_def_cfa_offset 0\n" \
    ".cfi_restore 29\n .cfi_restore 30\n"                  \
    "cbz x16, 2f\n br x16\n"                               \
    "2: ret\n"
#endif

__asm__(".pushsection .text\n .p2align 4\n .globl dlsym\n .type dlsym, %function\n"
        "dlsym:\n .cfi_startproc\n" TRAMPOLINE ".cfi_endproc\n .size dlsym, . - dlsym\n .popsection\n");

#endif
