#include "history/numbers.h"

#include "common/clock.h"
#include "common/counter.h"

#include <time.h>

/* Threads compete once another has come between two launches of one thread this often. */
enum { INTERRUPTIONS = 1000, BLOCK = 1024 };

#define FROM_CLOCK (UINT64_C(1) << 62)

static struct {
    _Alignas(64) _Atomic uint64_t commands;
    _Atomic uint64_t launches; /* the last number that was given out */
} shared;

static struct {
    _Alignas(64) atomic_bool threads_compete;
    atomic_bool keeps_order;
} settings;

/* Those that took no number of their own from `shared`, and the blocks that were taken. */
static struct counter block_launches, clock_commands;
static _Atomic uint64_t blocks;

static THREAD_LOCAL struct {
    uint64_t launch, asked, command;
    unsigned left, interruptions;
} own;

/* Where the clock only ticks now and then, it could not tell which of two commands came first. */
static bool has_fine_clock(void)
{
    struct timespec step;
    return clock_getres(CLOCK_MONOTONIC, &step) == 0 && !step.tv_sec && step.tv_nsec == 1;
}

static bool threads_compete(void)
{
    return atomic_load_explicit(&settings.threads_compete, memory_order_relaxed);
}

uint64_t numbers_next_launch(void)
{
    if (!threads_compete() || settings.keeps_order) {
        uint64_t number = ++shared.launches;
        if (number != own.launch + 1 && ++own.interruptions == INTERRUPTIONS && has_fine_clock())
            settings.threads_compete = true;
        return own.launch = number;
    }
    if (!own.left) {
        own.launch = atomic_fetch_add(&shared.launches, BLOCK);
        own.left = BLOCK;
        blocks++;
    }
    counter_add(&block_launches);
    own.left--;
    return ++own.launch;
}

uint64_t numbers_launch_count(void)
{
    uint64_t in_blocks = blocks * BLOCK;
    return shared.launches - in_blocks + (in_blocks ? counter_total(&block_launches) : 0);
}

void numbers_keep_in_order(void)
{
    settings.keeps_order = true;
}

uint64_t numbers_new_launches(void)
{
    uint64_t newest = own.left ? own.launch : shared.launches;
    bool is_new = newest != own.asked;
    own.asked = newest;
    return is_new ? newest : 0;
}

uint64_t numbers_next_command(uint64_t least)
{
    if (!threads_compete() && least < FROM_CLOCK)
        return ++shared.commands;
    counter_add(&clock_commands);
    uint64_t now = FROM_CLOCK + clock_now();
    least = least > own.command ? least : own.command;
    return own.command = now > least ? now : least + 1;
}

uint64_t numbers_command_count(void)
{
    return shared.commands + counter_total(&clock_commands);
}

bool numbers_is_count(uint64_t sequence)
{
    return sequence < FROM_CLOCK;
}
