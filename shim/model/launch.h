/* One launch as plain data, and the notes of it that history keeps for a report. */
#ifndef MODEL_LAUNCH_H
#define MODEL_LAUNCH_H

#include "model/kernel.h"

struct work {
    unsigned dimensions; /* as given; the sizes are read only if it is 1 to 3 */
    bool has_global, has_local, has_offset;
    size_t global[3], local[3], offset[3];
};

struct launch {
    const char *call;
    uint64_t number; /* from 1, in the process */
    struct here *here;
    struct queue *queue;
    struct kernel *kernel;
    const struct kernel_facts *facts;
    struct work work;
    const struct argument *arguments; /* one for each in the kernel's signature */
    bool blocked;                     /* it waits behind a user event that is not set yet */
    bool is_task;                     /* made by clEnqueueTask */
    bool sizes_unreadable;            /* the global size, or a local size that was given, could not be read */
};

/* What a report says of an argument. It points to nothing that can be freed. */
struct argument_note {
    unsigned char passed, kind;
    bool has_short_upload; /* `written` is then its size */
    uint64_t size;         /* of the value, or of the object */
    union {
        unsigned char value[ARGUMENT_INLINE_BYTES];
        struct {
            uint64_t number, written;
            const struct stack *created;
            const char *name;
            union {
                const void *host;           /* with CL_MEM_USE_HOST_PTR */
                const struct stack *upload; /* if has_short_upload */
            };
        };
    };
};

void launch_take_notes(const struct launch *launch, struct argument_note *notes);
/* Whether the outline, if it has details, shows a write through this argument. */
bool launch_source_writes(const struct launch *launch, unsigned index);
/* Whether two arguments share bytes of a buffer or an allocation. */
bool launch_has_overlap(const struct launch *launch);
/* Whether the kernel may write the memory of this argument, which has some. */
bool launch_may_write(const struct launch *launch, unsigned index);
/* Notes that the kernel may have written each buffer that it could. */
void launch_note_writes(const struct launch *launch);

/* Adds "global size 1024, local size 64". */
void launch_add_work(struct strbuf *text, const struct work *work);
/* Adds `buffer 3, 4000 bytes, created at solver.c:97`, or the value. */
void launch_add_note(struct strbuf *text, const struct declaration *declaration,
                     const struct argument_note *note, const struct stack *launched);

#endif
