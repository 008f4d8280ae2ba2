#include "base/unwind.h"

#include "base/hostmem.h"
#include "base/module.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>

#if defined(__x86_64__)
#define PROCESSOR "x86_64"
#elif defined(__aarch64__)
#define PROCESSOR "aarch64"
#endif

/* Twenty times slower than libunwind, but always there. */
int (*unwind_trace)(void **addresses, int most) = backtrace;

#ifdef PROCESSOR

/* The start of libunwind's unw_accessors_t. */
struct accessors {
    void *find_proc_info, *put_unwind_info, *get_dyn_info_list_addr;
    int (*access_mem)(void *space, uintptr_t address, uintptr_t *value, int write, void *closure);
};

static int access_memory(void *space, uintptr_t address, uintptr_t *value, int write, void *closure)
{
    (void)space, (void)closure;
    if (!write)
        return hostmem_read(value, (const void *)address, sizeof *value) ? 0 : -1;
    memcpy((void *)address, value, sizeof *value);
    return 0;
}

/* libunwind tests an address by writing it into a pipe that it opened long ago. In a program that has
 * since closed and reused those descriptors, that would read and write the program's files. */
static bool replace_address_test(void *library)
{
    struct accessors *(*get)(void *) = module_symbol(library, "_UL" PROCESSOR "_get_accessors");
    if (!get)
        get = module_symbol(library, "_U" PROCESSOR "_get_accessors");
    void **space = module_symbol(library, "_UL" PROCESSOR "_local_addr_space");
    if (!get || !space)
        return false;
    get(*space)->access_mem = access_memory;
    return true;
}

/* RTLD_LOCAL: in the global scope libunwind's _Unwind_ functions would displace the C++ runtime's. */
void unwind_setup(void)
{
    void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    void *trace = library ? module_symbol(library, "unw_backtrace") : NULL;
    if (trace && replace_address_test(library))
        unwind_trace = (int (*)(void **, int))trace;
}

#else

void unwind_setup(void)
{
}

#endif
