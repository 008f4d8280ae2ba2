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
#include <unistd.h>

/* Twenty times slower than libunwind, but always there. */
int (*unwind_function)(void **addresses, int most) = backtrace;
THREAD_LOCAL const void *unwind_own_top;

#if __has_include(<libunwind.h>)

#define UNW_LOCAL_ONLY
#include <libunwind.h>

/* libunwind's names are macros for symbols that include the processor's name. */
#define QUOTED(name) #name
#define SYMBOL_OF(name) QUOTED(name)
#define LOOK_UP(library, name) ((__typeof__(name) *)module_symbol(library, SYMBOL_OF(name)))

#if defined(__x86_64__)
#define CAN_FIND_SLOTS

/* Only x86-64 always keeps a return address just below its caller's stack pointer. */
static struct {
    __typeof__(unw_tdep_getcontext) *get_context;
    __typeof__(unw_init_local) *start;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get_register;
} stepper;

static void load_stepper(void *library)
{
    if ((stepper.start = LOOK_UP(library, unw_init_local)) && (stepper.step = LOOK_UP(library, unw_step)) &&
        (stepper.get_register = LOOK_UP(library, unw_get_reg)))
        stepper.get_context = LOOK_UP(library, unw_tdep_getcontext);
}

bool unwind_find_slots(void *const *addresses, int depth, void *const **slots)
{
    enum { MOST_OWN_FRAMES = 24 };
    unw_cursor_t cursor;
    unw_context_t context;
    unw_word_t address, above;
    int found = 0;
    if (!stepper.get_context || stepper.get_context(&context) < 0 || stepper.start(&cursor, &context) < 0)
        return false;
    for (int steps = 0; found < depth && steps - found < MOST_OWN_FRAMES && stepper.step(&cursor) > 0;
         steps++) {
        if (stepper.get_register(&cursor, UNW_REG_IP, &address) < 0 ||
            stepper.get_register(&cursor, UNW_REG_SP, &above) < 0 ||
            (found && address != (uintptr_t)addresses[found]))
            return false;
        if (address == (uintptr_t)addresses[found])
            slots[found++] = (void *const *)above - 1;
    }
    return found == depth;
}

#else

static void load_stepper(void *library)
{
    (void)library;
}

#endif

__attribute__((no_sanitize("address"))) static int access_memory(unw_addr_space_t space, unw_word_t address,
                                                                 unw_word_t *value, int write, void *closure)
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
    __typeof__(unw_get_accessors) *get;
    unw_addr_space_t space;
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
static void start_in_child(struct start *start)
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
    struct start start = {LOOK_UP(library, unw_get_accessors)};
    /* Some builds export only the local variant of the function. */
    if (!start.get)
        start.get = module_symbol(library, SYMBOL_OF(UNW_OBJ(get_accessors)));
    unw_addr_space_t *space = LOOK_UP(library, unw_local_addr_space);
    if (!start.get || !space)
        return false;
    start.space = *space;
    start_in_child(&start);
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
    __typeof__(unw_backtrace) *trace = library ? LOOK_UP(library, unw_backtrace) : NULL;
    if (trace && replace_address_test(library)) {
        load_stepper(library);
        unwind_function = trace;
    }
}

#else

void unwind_setup(void)
{
}

#endif

#ifndef CAN_FIND_SLOTS
bool unwind_find_slots(void *const *addresses, int depth, void *const **slots)
{
    (void)addresses, (void)depth, (void)slots;
    return false;
}
#endif
