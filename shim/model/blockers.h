/* Which user events a command waits for, directly or through other commands. A command behind one that is not
 * set has not started, and waiting for it could deadlock. */
#ifndef MODEL_BLOCKERS_H
#define MODEL_BLOCKERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* User events are numbered from 1. This is a range of them that holds all those that a command waits for, and
 * perhaps others. Zero for none. */
struct blockers {
    uint64_t first, last;
};

enum block_state {
    NOT_BLOCKED,
    MAYBE_BLOCKED, /* an unset user event lies inside the range, and may or may not be in the way */
    BLOCKED,       /* the command cannot have started */
    CANCELLED,     /* a user event in the range was set to an error */
};

/* It must stay where it is for as long as it is unset. */
struct user_event {
    uint64_t number;
    struct user_event *older, *newer; /* among those that are unset */
    bool unset;
};

/* Returns the blockers of a command that waits for this new event. */
struct blockers blockers_note_unset(struct user_event *event);
/* False if it was not unset. */
bool blockers_note_set(struct user_event *event, bool failed);
/* For a user event that has no shadow: any unknown event may now be blocked for ever. */
void blockers_note_untracked(void);

extern atomic_uint blockers_unset_count;

enum block_state block_state(struct blockers blockers);
/* Both together, less either that no longer blocks. */
struct blockers blockers_join(struct blockers one, struct blockers other);
/* For an unknown event, which could wait for any user event so far. */
struct blockers blockers_unknown(void);

static inline bool block_state_may_wait(enum block_state state)
{
    return state == BLOCKED || state == MAYBE_BLOCKED;
}

#endif
