#include "logs/intern.h"

#include "cli/messages.h"
#include "common/hash_map.h"
#include "common/path.h"
#include "logs/budget.h"

#include <limits.h>
#include <stdlib.h>

const char *intern_string(const char *string)
{
    static struct hash_map strings;
    if (!string)
        return NULL;
    uint64_t key = hash_mix_string(0, string) | 1;
    const char *kept = hash_map_get(&strings, key);
    if (kept || !budget_has_room())
        return kept ? kept : "(not kept)";
    budget_spend(strlen(string));
    return allocated(hash_map_add(&strings, key, allocated(strdup(string))));
}

const char *intern_field(json_object *object, const char *key)
{
    return intern_string(field_string(object, key));
}

static uint64_t mix_frame(uint64_t hash, const struct frame *frame)
{
    hash = hash_mix(hash_mix(hash, (uintptr_t)frame->function), (uintptr_t)frame->file);
    if (frame->file)
        return hash_mix(hash, frame->line);
    return hash_mix(hash_mix_string(hash, frame->module ? path_last_part(frame->module) : ""), frame->offset);
}

struct interned_stack {
    struct stack stack;
    struct frames frames;
};

static struct stack *new_stack(const struct frames *frames)
{
    struct interned_stack *interned = allocated(calloc(1, sizeof *interned));
    budget_spend(sizeof *interned);
    interned->frames = *frames;
    return &interned->stack;
}

const struct stack *intern_stack(json_object *site)
{
    static struct hash_map stacks;
    struct frames frames = {0};
    uint64_t key = 0;
    while (frames.count < field_count(site, "stack") && frames.count < COUNT_OF(frames.at)) {
        json_object *item = field_item(site, "stack", frames.count);
        uint64_t line = field_unsigned(item, "line");
        struct frame *frame = &frames.at[frames.count++];
        *frame = (struct frame){.function = intern_field(item, "function"),
                                .file = intern_field(item, "file"),
                                .module = intern_field(item, "module"),
                                .line = line <= INT_MAX ? (int)line : 0,
                                .offset = field_unsigned(item, "offset")};
        key = mix_frame(key, frame) | 1;
    }
    const struct stack *kept = hash_map_get(&stacks, key);
    if (kept || !frames.count)
        return kept;
    static const struct interned_stack not_kept;
    return budget_has_room() ? allocated(hash_map_add(&stacks, key, new_stack(&frames))) : &not_kept.stack;
}

const struct frames *stack_frames(const struct stack *stack)
{
    static const struct frames none;
    return stack ? &((const struct interned_stack *)stack)->frames : &none;
}

void stack_copy_frames(const struct stack *stack, struct frames *frames)
{
    *frames = *stack_frames(stack);
}

const struct frame *stack_own_frame(const struct stack *stack)
{
    return frames_first_own(stack_frames(stack));
}
