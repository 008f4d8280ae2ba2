#include "stack/unwind.h"

#include "base/host_memory.h"
#include "base/module.h"
#include "common/lock.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__x86_64__)
#define PROCESSOR "x86_64"
#elif defined(__aarch64__)
#define PROCESSOR "aarch64"
#endif

/* Twenty times slower than libunwind, but always there. */
int (*unwind_function)(void **addresses, int most) = backtrace;
THREAD_LOCAL const void *unwind_own_top;

/* Only x86-64 always keeps a return address just below its caller's stack pointer. */
static struct {
    int (*get_context)(ucontext_t *context);
    int (*start)(void *cursor, ucontext_t *context);
    int (*step)(void *cursor);
    int (*get_register)(void *cursor, int number, uintptr_t *value);
} stepper;

bool unwind_find_slots(void *const *addresses, int depth, void *const **slots)
{
    enum { STACK_POINTER = 7, INSTRUCTION_POINTER = 16, MOST_OWN_FRAMES = 24 };
    uintptr_t cursor[128], address, above;
    ucontext_t context;
    int found = 0;
    if (!stepper.get_context || stepper.get_context(&context) < 0 || stepper.start(cursor, &context) < 0)
        return false;
    for (int steps = 0; found < depth && steps - found < MOST_OWN_FRAMES && stepper.step(cursor) > 0;
         steps++) {
        if (stepper.get_register(cursor, INSTRUCTION_POINTER, &address) < 0 ||
            stepper.get_register(cursor, STACK_POINTER, &above) < 0 ||
            (found && address != (uintptr_t)addresses[found]))
            return false;
        if (address == (uintptr_t)addresses[found])
            slots[found++] = (void *const *)above - 1;
    }
    return found == depth;
}

#ifdef PROCESSOR

static void load_stepper(void *library)
{
    if ((stepper.start = module_symbol(library, "_ULx86_64_init_local")) &&
        (stepper.step = module_symbol(library, "_ULx86_64_step")) &&
        (stepper.get_register = module_symbol(library, "_ULx86_64_get_reg")))
        stepper.get_context = module_symbol(library, "_Ux86_64_getcontext");
}

/* The start of libunwind's unw_accessors_t. */
struct accessors {
    void *find_proc_info, *put_unwind_info, *get_dyn_info_list_addr;
    int (*access_mem)(void *space, uintptr_t address, uintptr_t *value, int write, void *closure);
};

__attribute__((no_sanitize("address"))) static int access_memory(void *space, uintptr_t address,
                                                                 uintptr_t *value, int write, void *closure)
{
    (void)space, (void)closure;
    /* Every trace starts by reading its saved registers, from a frame between this one and its caller's. */
    if (!write && address > (uintptr_t)__builtin_frame_address(0) && address < (uintptr_t)unwind_own_top) {
        *value = *(const uintptr_t *)address;
        return 0;
    }
    if (!write)
        return host_memory_read(value, (const void *)address, sizeof *value) ? 0 : -1;
    memcpy((void *)address, value, sizeof *value);
    return 0;
}

struct start {
    struct accessors *(*get)(void *space);
    void *space;
};

/* glibc's other name for clone, which sanitizers do not take for a fork. */
int __clone(int (*body)(void *), void *stack, int flags, void *argument, ...);

__attribute__((no_sanitize("address", "thread"))) static int start_library(void *argument)
{
    const struct start *start = argument;
    start->get(start->space);
    return 0;
}

/* libunwind opens a pipe when it starts, which would take descriptors that the program expects to get. So it
 * starts in a child that shares our memory and not our descriptors. */
static void start_apart(struct start *start)
{
    static _Alignas(16) char stack[64 * 1024];
    static struct lock lock;
    sigset_t all, before;
    sigfillset(&all);
    lock_take(&lock);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = __clone(start_library, stack + sizeof stack, CLONE_VM | CLONE_VFORK, start);
    if (child > 0)
        syscall(SYS_wait4, child, NULL, __WALL, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    lock_drop(&lock);
}

/* It would test an address by writing it into that pipe, whose numbers belong to the program. */
static bool replace_address_test(void *library)
{
    struct start start = {module_symbol(library, "_UL" PROCESSOR "_get_accessors")};
    if (!start.get)
        start.get = module_symbol(library, "_U" PROCESSOR "_get_accessors");
    void **space = module_symbol(library, "_UL" PROCESSOR "_local_addr_space");
    if (!start.get || !space)
        return false;
    start.space = *space;
    start_apart(&start);
    start.get(start.space)->access_mem = access_memory;
    return true;
}

/* RTLD_LOCAL: in the global scope libunwind's _Unwind_ functions would displace the C++ runtime's. */
void unwind_setup(void)
{
    /* libunwind frees a thread's cache after ThreadSanitizer has let that thread go, which crashes it. */
    if (module_symbol(RTLD_DEFAULT, "__tsan_init"))
        return;
    void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    void *trace = library ? module_symbol(library, "unw_backtrace") : NULL;
    if (trace && replace_address_test(library)) {
        load_stepper(library);
        unwind_function = (int (*)(void **, int))trace;
    }
}

#else

void unwind_setup(void)
{
}

#endif
