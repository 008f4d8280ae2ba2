#include "stack/symbols.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "common/path.h"
#include "stack/debuginfo.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

enum { MOST_INLINED = 12 };

struct resolved {
    unsigned count;
    struct frame at[];
};

static struct lock lock;
static struct hash_map cache;
static bool disabled;

void symbols_disable(void)
{
    disabled = true;
}

static unsigned resolve_address(struct debuginfo *reader, struct stack_frame raw,
                                struct frame at[MOST_INLINED])
{
    uint64_t key = hash_mix((uintptr_t)raw.module, (uintptr_t)raw.address) | 1;
    struct resolved *known = hash_map_get(&cache, key);
    if (known) {
        memcpy(at, known->at, known->count * sizeof *at);
        return known->count;
    }
    /* A return address lies just after the call, perhaps on the next line. */
    uintptr_t offset = (uintptr_t)raw.address - 1 - (raw.module ? raw.module->bias : 0);
    unsigned count =
        raw.module && !disabled ? debuginfo_resolve(reader, raw.module, offset, at, MOST_INLINED) : 0;
    if (!count)
        at[count++] = (struct frame){0};
    for (unsigned i = 0; i < count; i++) {
        at[i].module = raw.module ? raw.module->path : NULL;
        at[i].offset = offset;
    }
    known = heap_alloc(sizeof *known + count * sizeof *at);
    if (known) {
        known->count = count;
        memcpy(known->at, at, count * sizeof *at);
        hash_map_put(&cache, key, known);
    }
    return count;
}

/* False when there is no point in going further out. */
static bool add_frames(struct frames *frames, const struct frame *at, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        frames->at[frames->count++] = at[i];
        if (frames->count == COUNT_OF(frames->at))
            return false;
    }
    const struct frame *last = &at[count - 1];
    return !(last->module && last->function && strcmp(last->function, "main") == 0);
}

static const struct frame *first_outside_headers(const struct frames *frames)
{
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        if (!frame->file || !(strstr(frame->file, "/CL/") || strncmp(frame->file, "/usr/include/", 13) == 0))
            return frame;
    return frames->count ? frames->at : NULL;
}

void symbols_resolve(const struct stack *kept, struct frames *frames)
{
    const struct raw_stack *stack = stack_raw(kept);
    frames->count = 0;
    if (!stack)
        return;
    int cancel;
    struct debuginfo reader = {0};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    if (!disabled)
        debuginfo_load();
    lock_take(&lock);
    bool more = true;
    for (unsigned i = 0; more && i < stack->depth; i++) {
        struct stack_frame raw = stack->frames[i];
        struct frame at[MOST_INLINED];
        if (i < stack->script_depth) {
            const struct script_frame *script = raw.address;
            at[0] = (struct frame){script->function, script->file, .line = script->line};
            more = add_frames(frames, at, 1);
        } else if (i == 0 || !(module_is_own(raw.module) || module_is_runtime(raw.module) ||
                               module_is_system(raw.module))) {
            unsigned count = resolve_address(&reader, raw, at);
            /* Below a script's frames, those without a source line are the insides of the interpreter or a
             * binding. */
            if (!stack->script_depth || at[0].file)
                more = add_frames(frames, at, count);
        }
    }
    debuginfo_close(&reader);
    lock_drop(&lock);
    pthread_setcancelstate(cancel, NULL);

    const struct frame *own = first_outside_headers(frames);
    if (own && own->file) {
        frames->count -= own - frames->at;
        memmove(frames->at, own, frames->count * sizeof *own);
    }
}

void symbols_add_frame(struct strbuf *text, const struct frame *frame)
{
    if (!frame)
        strbuf_add(text, "an unknown place");
    else if (frame->file)
        strbuf_printf(text, "%s:%d", path_last_part(frame->file), frame->line);
    else
        strbuf_printf(text, "%s+0x%" PRIxPTR, frame->module ? path_last_part(frame->module) : "?",
                      frame->offset);
}

void symbols_add_place(struct strbuf *text, const struct stack *stack)
{
    struct frames frames;
    symbols_resolve(stack, &frames);
    symbols_add_frame(text, frames_first_own(&frames));
}
