#include "model/creation_place.h"

#include "model/allocation_site.h"
#include "stack/symbols.h"

/* Each costs a look at the debug information. */
enum { MOST_SITES_COMPARED = 64 };

/* The strings of frames are interned. */
static const struct frame *find_function(const struct frames *frames, const struct frame *wanted)
{
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        if (frame->function == wanted->function && frame->file == wanted->file)
            return frame;
    return NULL;
}

static bool creates_for_others(const struct frame *frame)
{
    const struct frame *caller = frame + 1;
    bool has_other_caller = false;
    unsigned compared = 0;
    for (const struct allocation_site *site = allocation_site_first(); site && compared < MOST_SITES_COMPARED;
         site = site->next) {
        if (!(KIND_BIT(site->kind) & (KINDS_MEMORY | KIND_BIT(KIND_ALLOCATION))))
            continue;
        compared++;
        struct frames other;
        symbols_resolve(site->stack, &other);
        const struct frame *same = find_function(&other, frame);
        if (same && same->line != frame->line)
            return false;
        has_other_caller |= same && same + 1 < other.at + other.count &&
                            (same[1].line != caller->line || same[1].file != caller->file);
    }
    return has_other_caller;
}

void creation_place_add(struct strbuf *text, const struct stack *created, const struct stack *used)
{
    struct frames frames, user;
    symbols_resolve(created, &frames);
    symbols_resolve(used, &user);
    const struct frame *frame = frames_first_own(&frames);
    while (frame && frame + 1 < frames.at + frames.count && frame_is_own(frame + 1) &&
           !find_function(&user, frame) && creates_for_others(frame))
        frame++;
    symbols_add_frame(text, frame);
}
