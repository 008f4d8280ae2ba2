#include "blame/monitor.h"

#include "base/process.h"
#include "base/thread.h"
#include "base/turn.h"
#include "blame/device_loss.h"
#include "blame/fault_message.h"
#include "common/options.h"
#include "history/poll.h"
#include "history/sparse.h"
#include "report/log.h"

#include <stdlib.h>
#include <unistd.h>

#define TICK (20 * MILLISECOND)
#define BEFORE_WAITING SECOND
#define SLOW_START (5 * SECOND)
#define EXIT_PATIENCE (5 * SECOND)

enum { IDLE_TICKS = 25, MOST_DEVICES = 32 };

atomic_bool monitor_running;
static struct turn driver_turn; /* the monitor has it while it may call the driver, and exit takes it away */

/* The command that a device is taken to be running, when its driver calls none of them running. */
struct guess {
    const struct device *device;
    struct queue_history *history; /* NULL if the driver did name one */
    uint64_t sequence;
};

struct guesses {
    unsigned count;
    struct guess at[MOST_DEVICES];
};

static bool passes(uint64_t limit, struct looks taken)
{
    return limit && taken.before < limit && taken.now >= limit;
}

/* The one command that a thread of ours is waiting for. */
static struct {
    atomic_bool busy;
    struct turn turn; /* like driver_turn */
    struct queue_history *history;
    uint64_t sequence;
    cl_platform_id platform;
} waiter;

static void wait_for_head(void *unused)
{
    (void)unused;
    uint64_t turn = turn_take(&waiter.turn, EXIT_PATIENCE);
    if (!process_exiting && poll_drain_queue(waiter.history, waiter.sequence))
        device_loss_investigate(waiter.platform, (struct symptom){0}, CLUE_NONE);
    turn_give_back(&waiter.turn, turn);
    waiter.busy = false;
}

/* Some drivers look for a fault only while someone waits, which the program may never do. */
static void start_waiting(struct queue_history *history, const struct pending *head)
{
    if (atomic_exchange(&waiter.busy, true))
        return;
    waiter.history = history;
    waiter.sequence = head->is_sparse ? UINT64_MAX : head->command.position.sequence;
    waiter.platform = head->device->platform;
    if (!thread_start("clblame-waiter", wait_for_head, NULL))
        waiter.busy = false;
}

static void report_hang(struct queue_history *history, const struct pending *head)
{
    static struct pending run[SPARSE_STRIDE];
    unsigned count = head->is_sparse ? evidence_of_sparse_run(history, run, COUNT_OF(run)) : 0;
    report_file(count > 1 ? fault_message_hang_among(run, count, head->ran) : fault_message_hang(head));
}

/* A slow compile is no mistake of the program's, so it gets no finding. */
static void tell_of_slow_start(const struct pending *head, struct looks taken)
{
    const struct command_facts *command = &head->command;
    uint64_t limit = command->is_twin ? SLOW_START : options.hang;
    if (!passes(limit, taken))
        return;
    if (command->signature)
        log_complaint("%skernel \"%s\" has not started after %s; the driver may still be compiling it",
                      command->is_twin ? "the twin of " : "", command->signature->name,
                      phrase_seconds(limit).string);
    else
        log_complaint("a command that waits for nothing has not started after %s; the driver may be "
                      "compiling a kernel",
                      phrase_seconds(limit).string);
}

static void time_head(struct queue_history *history, uint64_t sequence, struct looks looks)
{
    struct pending head;
    if (!evidence_of_head(history, &head) || head.command.position.sequence != sequence)
        return;
    struct looks taken = evidence_time_head(history, &head, looks);
    if (head.is_starting) {
        tell_of_slow_start(&head, taken);
        return;
    }
    head.ran = taken.now;
    if (head.device->run_time_limit && head.command.kind != COMMAND_TRANSFER && !head.is_sparse &&
        passes(NEAR_RUN_TIME_LIMIT, taken))
        report_file(fault_message_near_limit(&head));
    if (passes(options.hang, taken))
        report_hang(history, &head);
    if (head.ran >= BEFORE_WAITING && head.device->traits->only_waits_find_loss && head.device->traits->known)
        start_waiting(history, &head);
}

/* A blocking call has no event to ask about. Where only waits find a loss, a dead device leaves statuses as
 * they were. */
static bool may_be_running(const struct pending *head)
{
    bool says_nothing = head->progress == PROGRESS_UNKNOWN ||
                        (head->progress == PROGRESS_QUEUED && head->device->traits->only_waits_find_loss &&
                         head->device->traits->known);
    return head->blockers == NOT_BLOCKED && !evidence_unfinished(head->command.after) &&
           (head->progress == PROGRESS_SUBMITTED || (says_nothing && head->flushed));
}

static void consider(struct guesses *guesses, struct queue_history *history, const struct pending *head,
                     struct looks looks)
{
    uint64_t sequence = head->command.position.sequence;
    bool running = head->progress == PROGRESS_RUNNING;
    if (running)
        time_head(history, sequence, looks);
    if (!running && !may_be_running(head))
        return;
    struct guess *guess = guesses->at, own = {head->device, running ? NULL : history, running ? 0 : sequence};
    while (guess < guesses->at + guesses->count && guess->device != head->device)
        guess++;
    if (guess == guesses->at + MOST_DEVICES)
        return;
    if (guess == guesses->at + guesses->count)
        guesses->at[guesses->count++] = own;
    else if (own.sequence < guess->sequence)
        *guess = own;
}

static bool anything_can_run(void)
{
    struct pending head;
    EACH_QUEUE_HISTORY (history)
        if (evidence_of_head(history, &head) && head.blockers != BLOCKED)
            return true;
    return false;
}

static void tick(void)
{
    static struct looks looks;
    struct guesses guesses = {0};
    looks = (struct looks){looks.now, clock_now()};
    device_loss_file_held();
    EACH_QUEUE_HISTORY (history) {
        struct pending head;
        bool failed = history->count && !process_exiting && poll_if_stalled(history);
        if (!evidence_of_head(history, &head))
            continue;
        if (failed)
            device_loss_investigate(head.device->platform, (struct symptom){0}, CLUE_NONE);
        else
            consider(&guesses, history, &head, looks);
    }
    for (const struct guess *guess = guesses.at; guess < guesses.at + guesses.count; guess++)
        if (guess->history)
            time_head(guess->history, guess->sequence, looks);
}

static void watch(void *unused)
{
    (void)unused;
    do {
        for (int idle = 0; idle < IDLE_TICKS; idle = anything_can_run() ? 0 : idle + 1) {
            clock_sleep(TICK);
            if (process_exiting)
                continue;
            uint64_t turn = turn_take(&driver_turn, EXIT_PATIENCE);
            if (!process_exiting)
                tick();
            turn_give_back(&driver_turn, turn);
        }
        monitor_running = false;
    } while (anything_can_run() && !atomic_exchange(&monitor_running, true));
    /* If this is the last thread, the program's exit handlers are about to run on it. */
    thread_state.activity = ACTIVITY_PROGRAM;
}

/* Registered after the driver was loaded, so it runs before the driver's own exit handlers. */
static void stop(void)
{
    process_exiting = true;
    /* From a signal handler that has interrupted clblame, no lock can be waited for: this thread may hold it.
     * The monitor is then given time to leave the driver, or to stop at that lock. */
    if (lock_depth)
        clock_sleep(TICK);
    if (lock_depth || process_id() != getpid())
        return;
    turn_give_back(&driver_turn, turn_take(&driver_turn, EXIT_PATIENCE));
    turn_give_back(&waiter.turn, turn_take(&waiter.turn, EXIT_PATIENCE));
}

void monitor_start(void)
{
    static atomic_bool registered;
    if (atomic_exchange(&monitor_running, true) || process_exiting)
        return;
    if (!atomic_exchange(&registered, true))
        atexit(stop);
    if (!thread_start("clblame-monitor", watch, NULL))
        log_notice("no thread could be started, so hangs and run-time limits go unnoticed");
}
