#include "model/blockers.h"

#include "common/lock.h"
#include "common/strbuf.h"

atomic_uint blockers_unset_count;

static struct lock lock;
static struct user_event *newest_unset;
static uint64_t user_events;
static uint64_t failures[64], failure_count;

struct blockers blockers_note_unset(struct user_event *event)
{
    lock_take(&lock);
    *event = (struct user_event){++user_events, .older = newest_unset, .unset = true};
    if (newest_unset)
        newest_unset->newer = event;
    newest_unset = event;
    blockers_unset_count++;
    lock_drop(&lock);
    return (struct blockers){event->number, event->number};
}

void blockers_note_untracked(void)
{
    static struct user_event never_set;
    static atomic_bool noted;
    if (!atomic_exchange(&noted, true))
        blockers_note_unset(&never_set);
}

bool blockers_note_set(struct user_event *event, bool failed)
{
    lock_take(&lock);
    bool was_unset = event->unset;
    if (was_unset) {
        event->unset = false;
        if (event->older)
            event->older->newer = event->newer;
        *(event->newer ? &event->newer->older : &newest_unset) = event->older;
        if (failed)
            failures[failure_count++ % COUNT_OF(failures)] = event->number;
        blockers_unset_count--;
    }
    lock_drop(&lock);
    return was_unset;
}

enum block_state block_state(struct blockers blockers)
{
    enum block_state state = NOT_BLOCKED;
    if (!blockers.last)
        return state;
    lock_take(&lock);
    for (const struct user_event *event = newest_unset; event && state != BLOCKED; event = event->older) {
        uint64_t number = event->number;
        if (number < blockers.first)
            break;
        if (number <= blockers.last)
            state = number == blockers.first || number == blockers.last ? BLOCKED : MAYBE_BLOCKED;
    }
    for (size_t i = 0; state == NOT_BLOCKED && i < COUNT_OF(failures) && i < failure_count; i++)
        if (failures[i] && failures[i] >= blockers.first && failures[i] <= blockers.last)
            state = CANCELLED;
    lock_drop(&lock);
    return state;
}

struct blockers blockers_join(struct blockers one, struct blockers other)
{
    if (block_state(one) == NOT_BLOCKED)
        one = (struct blockers){0};
    if (block_state(other) == NOT_BLOCKED)
        return one;
    if (!one.last)
        return other;
    return (struct blockers){one.first < other.first ? one.first : other.first,
                             one.last > other.last ? one.last : other.last};
}

/* The ends are numbers that no event has yet, so that the state is never BLOCKED. */
struct blockers blockers_unknown(void)
{
    if (!blockers_unset_count)
        return (struct blockers){0};
    lock_take(&lock);
    struct blockers blockers = {0, ++user_events};
    lock_drop(&lock);
    return blockers;
}
