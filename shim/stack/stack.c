#include "stack/stack.h"

#include "base/thread.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "stack/stack_cache.h"
#include "stack/unwind.h"

#include <string.h>

enum {
    MOST_FRAMES = 40, /* clblame's own included */
    MOST_OWN_FRAMES = 16,
    MOST_SCRIPT_FRAMES = 16,
    NATIVE_UNDER_SCRIPT = 4, /* deeper ones are the interpreter's */
    SHORT_DEPTH = 2,
    BUDGET = 4 * 1024 * 1024,
    SHORT_BUDGET = BUDGET + 1024 * 1024,
    OVERHEAD = 160, /* a stack's share of this table, and of those keyed by stacks */
};

static struct hash_map stacks;
static atomic_size_t spent;

static uint64_t key_of(void *const *addresses, int depth)
{
    uint64_t key = depth;
    for (int i = 0; i < depth; i++)
        key = hash_mix(key, (uintptr_t)addresses[i]);
    return key | 1;
}

static const struct stack *keep(void *const *addresses, int depth, int script_depth, bool shortened)
{
    uint64_t key = key_of(addresses, depth) ^ (uint64_t)shortened << 1;
    struct raw_stack *kept = hash_map_get(&stacks, key);
    size_t size = sizeof *kept + depth * sizeof *kept->frames;
    struct raw_stack *stack = kept || spent > (shortened ? SHORT_BUDGET : BUDGET) ? NULL : heap_alloc(size);
    if (!stack)
        return (const struct stack *)kept;

    spent += size + OVERHEAD;
    /* A layer is called by the loader, whose frames come first. */
    while (!script_depth && depth > 1 && module_is_runtime(module_at(*addresses)))
        addresses++, depth--;
    stack->depth = depth;
    stack->script_depth = script_depth < depth ? script_depth : depth;
    stack->stack.shortened = shortened;
    const struct module *module = NULL;
    for (int i = 0; i < depth; i++) {
        uintptr_t address = (uintptr_t)addresses[i];
        if (i >= script_depth && !(module && address >= module->start && address < module->end))
            module = module_at(addresses[i]);
        stack->frames[i] = (struct stack_frame){addresses[i], module};
    }
    kept = hash_map_add(&stacks, key, stack);
    if (kept != stack)
        heap_free(stack);
    return (const struct stack *)kept;
}

const struct stack *stack_from(void *const *addresses, int depth)
{
    return keep(addresses, depth, 0, false);
}

static const struct stack *unwind(const struct here *here, bool for_report)
{
    const struct script_frame *script[MOST_SCRIPT_FRAMES];
    int script_depth = python_present ? python_trace(script, MOST_SCRIPT_FRAMES, for_report) : 0;
    void *addresses[MOST_SCRIPT_FRAMES + MOST_FRAMES], **first = addresses + MOST_SCRIPT_FRAMES;
    int depth = unwind_trace(first, script_depth ? MOST_OWN_FRAMES + NATIVE_UNDER_SCRIPT : MOST_FRAMES);
    for (; depth > 0 && *first != here->caller; depth--)
        first++;
    bool found = depth > 0;
    if (!found) {
        first = addresses + MOST_SCRIPT_FRAMES;
        *first = (void *)here->caller;
        depth = 1;
    }
    if (script_depth) {
        first -= script_depth;
        memcpy(first, script, script_depth * sizeof *script);
        depth = script_depth + (depth < NATIVE_UNDER_SCRIPT ? depth : NATIVE_UNDER_SCRIPT);
    }
    bool seen_before = hash_map_get(&stacks, key_of(first, depth));
    const struct stack *stack = keep(first, depth, script_depth, false);
    if (seen_before && found && !python_present)
        stack_cache_learn(here, first, depth, stack);
    return stack ? stack : keep(first, depth < SHORT_DEPTH ? depth : SHORT_DEPTH, script_depth, true);
}

const struct stack *stack_capture(const struct here *here)
{
    const struct stack *known = stack_cache_find(here);
    return known ? known : unwind(here, false);
}

const struct stack *stack_for_report(struct here *here)
{
    const struct stack *stack = stack_here(here);
    if (!python_present || !stack || stack_raw(stack)->script_depth || thread_state.in_callback)
        return stack;
    /* pyopencl is about to take the interpreter lock back, and holds no other. Another caller might
     * hold a lock of its own that the interpreter's owner is waiting for. */
    const struct module *module = stack_raw(stack)->frames[0].module;
    if (module && strstr(module->path, "/pyopencl/"))
        here->stack = unwind(here, true);
    return here->stack;
}
