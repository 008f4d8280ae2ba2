#include "model/blockers.h"

#include "common/lock.h"
#include "common/strbuf.h"

atomic_uint blockers_unset_count;

static struct lock lock;
static struct user_event *newest_unset;
static uint64_t user_events;

/* The user events that were set to an error, as ranges in rising order. When there are too many, the two
 * oldest become one, so a cancelled event is never forgotten. */
static struct blockers cancelled[1024];
static size_t cancelled_count;

/* The index of the first range that does not end before this number. */
static size_t cancelled_from(uint64_t number)
{
    size_t low = 0;
    for (size_t high = cancelled_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (cancelled[middle].last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void note_cancelled(uint64_t number)
{
    if (cancelled_count == COUNT_OF(cancelled)) {
        cancelled[1].first = cancelled[0].first;
        memmove(cancelled, cancelled + 1, --cancelled_count * sizeof *cancelled);
    }
    size_t at = cancelled_from(number);
    if (at < cancelled_count && cancelled[at].first <= number)
        return;
    if (at > 0 && cancelled[at - 1].last + 1 == number) {
        cancelled[at - 1].last = number;
        return;
    }
    memmove(cancelled + at + 1, cancelled + at, (cancelled_count++ - at) * sizeof *cancelled);
    cancelled[at] = (struct blockers){number, number};
}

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
            note_cancelled(event->number);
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
    size_t at = cancelled_from(blockers.first);
    if (state == NOT_BLOCKED && at < cancelled_count && cancelled[at].first <= blockers.last)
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
