/* Shadows of the program's events, and the gates that its user events put in front of commands. */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include "model/context.h"

/* The range of user events, by number, that a command waits for, directly or not. Zero for none. */
struct blockers {
    uint64_t first, last;
};

enum block_state {
    NOT_BLOCKED,
    MAYBE_BLOCKED, /* an unset user event lies inside the range, and may or may not be in the way */
    BLOCKED,       /* the command cannot have started */
    CANCELLED,     /* a user event in the range was set to an error */
};

/* A command's place in history. Sequence numbers count all commands of the process. */
struct position {
    struct queue_history *history;
    uint64_t sequence;
    uint64_t follows; /* if it has finished, so has everything on its queue up to this number */
    struct blockers blockers;
};

struct event {
    struct object object;
    struct position position;
    struct command *command;     /* while history borrows the handle; the timeline's lock guards it */
    struct event *older, *newer; /* among the user events that are not set */
    bool unset;
};

struct event *event_new(struct object *parent, cl_event handle);
/* Makes an unpublished event a user event that is not set. */
void event_note_unset(struct event *event);
/* For a user event that has no shadow: any event of unknown origin may now be closed for ever. */
void event_note_untracked(void);
void event_note_set(struct event *event, bool failed);

extern atomic_uint event_unset_count;

enum block_state block_state(struct blockers blockers);
/* Both gates together, less any that is open by now. */
struct blockers blockers_join(struct blockers one, struct blockers other);
/* For an event of unknown origin, which could wait for any user event so far. */
struct blockers blockers_unknown(void);

#endif
