/* Shadows of the program's events, and the gates that its user events put in front of commands. */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include "model/context.h"

/* The range of user events, by number, that a command waits for, directly or not. Zero for none. */
struct gate {
    uint64_t first, last;
};

enum gate_state {
    GATE_OPEN,
    GATE_UNSURE,    /* an unset user event lies inside the range, and may or may not be in the way */
    GATE_CLOSED,    /* the command cannot have started */
    GATE_CANCELLED, /* a user event in the range was set to an error */
};

/* A command's place in history. Sequence numbers count all commands of the process. */
struct ticket {
    struct timeline *timeline;
    uint64_t sequence;
    uint64_t follows; /* if it has finished, so has everything on its queue up to this number */
    struct gate gate;
};

struct event {
    struct object object;
    struct ticket ticket;
    struct command *command;     /* while history borrows the handle; the timeline's lock guards it */
    struct event *older, *newer; /* among the user events that are not set */
    bool unset;
};

struct event *event_new(struct object *parent, cl_event handle);
/* Makes an unpublished event a user event that is not set. */
void event_close_gate(struct event *event);
/* For a user event that has no shadow: any event of unknown origin may now be closed for ever. */
void event_note_untracked(void);
void event_open_gate(struct event *event, bool failed);

extern atomic_uint event_closed_gates;

enum gate_state gate_state(struct gate gate);
/* Both gates together, less any that is open by now. */
struct gate gate_join(struct gate one, struct gate other);
/* For an event of unknown origin, which could wait for any user event so far. */
struct gate gate_unknown(void);

#endif
