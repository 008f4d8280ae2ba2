#include "blame/crash_handler.h"

#include "blame/crash_place.h"
#include "blame/crash_report.h"
#include "blame/hsa_fault.h"
#include "blame/signal_stacks.h"
#include "history/evidence.h"
#include "report/open_failure.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
/* Taken only where the program does not handle them. LLVM's handler, which drivers bring, ends it too. */
static const int terminations[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGALRM, SIGXCPU};

static struct earlier_handler {
    struct sigaction action;
    bool is_drivers, is_llvms;
} earlier[NSIG];

/* Before a driver's handler covered it. */
static atomic_bool was_default[NSIG];
static atomic_bool installed;

static void (*_Atomic before_report)(void);
static atomic_bool uses_cpu;
static _Atomic uint64_t dying_until;

static struct crash describe(int number, const siginfo_t *info, const ucontext_t *context)
{
    struct crash crash = {
        .signal = number,
        .from_outside = info->si_code == SI_USER || info->si_code == SI_QUEUE,
        .address = info->si_addr,
        .has_address =
            (number == SIGSEGV || number == SIGBUS) && info->si_code > 0 && info->si_code != SI_KERNEL,
        .stack_top = signal_stacks_thread_top,
        .thread = thread_state,
        .call = current_call,
        .before_report = before_report,
    };
#if defined(__x86_64__)
    crash.code = (const void *)context->uc_mcontext.gregs[REG_RIP];
    crash.stack = (const void *)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    crash.code = (const void *)context->uc_mcontext.pc;
    crash.stack = (const void *)context->uc_mcontext.sp;
#else
    (void)context;
#endif
    return crash;
}

static bool is_function(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static bool is_handled_by(int number, const void *handler)
{
    struct sigaction now;
    return sigaction(number, NULL, &now) == 0 && (const void *)now.sa_handler == handler;
}

static bool report_fatal(const struct crash *crash)
{
    dying_until = clock_now() + 2 * CRASH_REPORT_PATIENCE;
    bool reported = crash_report_write(crash);
    dying_until = reported ? clock_now() + SECOND : 0;
    return reported;
}

/* `sent`: the signal will not come again by itself. */
static void pass_on(int number, bool sent, siginfo_t *info, void *context)
{
    const struct sigaction *action = &earlier[number].action;
    if (is_function(action) && action->sa_flags & SA_RESETHAND)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (is_function(action) && action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else if (is_function(action)) {
        action->sa_handler(number);
    } else if (action->sa_handler == SIG_DFL || !sent) {
        /* A fault happens again when the handler returns, so that a core file shows the real place. */
        sigaction(number, action, NULL);
        if (sent)
            raise(number);
    }
}

/* LLVM's handler gives a fault to the one that it covers, and in newer versions does not return. */
static bool is_surely_fatal(int number)
{
    return !is_function(&earlier[number].action) || (earlier[number].is_llvms && was_default[number]);
}

/* Whether the earlier handler goes first, because such a signal may be routine to it. It was a crash only if
 * that handler then gives up, by putting the default action back. */
static bool may_be_routine(const struct crash *crash, int code)
{
    const struct earlier_handler *handler = &earlier[crash->signal];
    bool in_program = crash->thread.activity == ACTIVITY_PROGRAM;
    if (crash->from_outside)
        return handler->action.sa_handler != SIG_DFL && !handler->is_drivers;
    if (is_surely_fatal(crash->signal) || crash->signal == SIGABRT)
        return false;
    /* PoCL steps over a kernel's division by zero. */
    if (crash->signal == SIGFPE || (in_program && crash->thread.is_programs))
        return true;
    if (handler->is_drivers)
        return in_program && !uses_cpu;
    /* A page that is there but protected may be one that the program opens on demand. */
    return crash->signal == SIGSEGV && code == SEGV_ACCERR && !crash_place_overflowed_stack(crash);
}

/* With the earlier handler's mask and flags, it runs as it would have. */
static void stand_in_front(int number, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = earlier[number].action;
    action.sa_flags = (is_function(&action) ? action.sa_flags : SA_RESTART) | SA_SIGINFO;
    if (!is_function(&action) || earlier[number].is_drivers)
        action.sa_flags |= SA_ONSTACK;
    /* Left to pass_on: else a second worker's fault would end the process in the middle of the report. */
    action.sa_flags &= ~SA_RESETHAND;
    action.sa_sigaction = handler;
    sigaction(number, &action, NULL);
}

/* Returns false if the crash is the program's, and was left to its handler. */
static bool report_first(struct crash *crash)
{
    const struct earlier_handler *handler = &earlier[crash->signal];
    crash->only_if_fatal =
        !is_surely_fatal(crash->signal) && crash->signal != SIGABRT && !crash->from_outside;
    bool reported = is_function(&handler->action) && !handler->is_drivers ? crash_report_write(crash)
                                                                          : report_fatal(crash);
    /* A runtime such as Java's faults all the time, and a report is too slow for that. */
    thread_state.is_programs |= !reported && !thread_state.in_callback;
    crash->only_if_fatal = false;
    return reported;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    int saved = errno;
    struct crash crash = describe(number, info, context);
    bool unreported = thread_state.activity != ACTIVITY_PROGRAM || evidence_any_in_flight();
    if (unreported && !may_be_routine(&crash, info->si_code))
        unreported = !report_first(&crash);
    if (number == SIGABRT)
        crash_report_raise_open_failures();
    errno = saved;
    pass_on(number, info->si_code <= 0, info, context);

    struct sigaction now;
    sigaction(number, NULL, &now);
    if (!is_function(&now)) {
        if (unreported)
            report_fatal(&crash);
        crash_report_raise_open_failures();
    } else if (now.sa_sigaction != on_fault && earlier[number].is_drivers) {
        /* LLVM's handler has put back the one before it, which gets the fault next. */
        earlier[number] = (struct earlier_handler){now};
        stand_in_front(number, on_fault);
    }
}

/* A handler that the program has put in front of this one may call it, perhaps with one argument. */
static void on_termination(int number, siginfo_t *info, void *context)
{
    bool is_first = is_handled_by(number, on_termination);
    if (is_first && evidence_any_in_flight())
        report_fatal(&(struct crash){
            .signal = number, .from_outside = true, .thread = thread_state, .before_report = before_report});
    if (is_first || earlier[number].is_drivers)
        pass_on(number, true, info, context);
}

/* Intel's CPU runtime has LLVM inside it. */
static bool is_llvms(const struct sigaction *action)
{
    const struct module *module = is_function(action) ? module_at(action->sa_handler) : NULL;
    return module && (strstr(module->name, "LLVM") || strstr(module->name, "libintelocl"));
}

static const struct earlier_handler *note_earlier(int number)
{
    struct earlier_handler *handler = &earlier[number];
    sigaction(number, NULL, &handler->action);
    handler->is_drivers =
        is_function(&handler->action) && crash_place_is_driver(module_at(handler->action.sa_handler));
    handler->is_llvms = is_llvms(&handler->action);
    return handler;
}

void crash_handler_note_start(void)
{
    for (size_t i = 0; i < COUNT_OF(terminations); i++)
        was_default[terminations[i]] = is_handled_by(terminations[i], SIG_DFL);
    crash_handler_note_fault_handlers();
}

void crash_handler_note_fault_handlers(void)
{
    for (size_t i = 0; i < COUNT_OF(faults) && !installed; i++) {
        struct sigaction now;
        if (sigaction(faults[i], NULL, &now) == 0 && !is_llvms(&now))
            was_default[faults[i]] = now.sa_handler == SIG_DFL;
    }
}

void crash_handler_install(void)
{
    if (atomic_exchange(&installed, true))
        return;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        note_earlier(faults[i]);
        stand_in_front(faults[i], on_fault);
    }
    /* The first process of a container ignores the signals that it does not handle. */
    for (size_t i = 0; i < COUNT_OF(terminations) && getpid() != 1; i++) {
        const struct earlier_handler *handler = note_earlier(terminations[i]);
        if (handler->action.sa_handler == SIG_DFL || (handler->is_drivers && was_default[terminations[i]]))
            stand_in_front(terminations[i], on_termination);
    }
}

void crash_handler_prepare(const struct queue *queue, void (*hook)(void))
{
    static atomic_bool listening;
    struct device *device = queue->device;
    if (atomic_load_explicit(&device->had_command, memory_order_relaxed) ||
        atomic_exchange(&device->had_command, true))
        return;
    if (device->is_cpu)
        uses_cpu = true;
    before_report = hook;
    crash_handler_install();
    if (device->traits->loss_aborts && !atomic_exchange(&listening, true))
        hsa_fault_listen();
    if (device->traits->overflows_stack)
        signal_stacks_give(queue->object.context->driver, device);
}

void crash_handler_await_death(void)
{
    while (clock_now() < dying_until)
        clock_sleep(10 * MILLISECOND);
}
