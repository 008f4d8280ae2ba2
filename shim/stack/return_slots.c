#include "stack/return_slots.h"

#include "base/host_memory.h"
#include "stack/unwind.h"

enum { MOST_DEPTH = 64, LARGEST_STACK = 64 << 20 };

bool return_slots_find(struct return_slots *found, const struct stack *stack, uintptr_t address)
{
    const struct raw_stack *raw = stack_raw(stack);
    void *addresses[MOST_DEPTH];
    void *const *slots[MOST_DEPTH];
    found->count = 0;
    if (!raw || raw->script_depth || raw->depth > MOST_DEPTH ||
        address - (uintptr_t)__builtin_frame_address(0) > LARGEST_STACK)
        return false;
    for (int i = 0; i < raw->depth; i++)
        addresses[i] = (void *)raw->frames[i].address;
    if (!unwind_find_slots(addresses, raw->depth, slots) || address < (uintptr_t)slots[0])
        return false;
    for (int i = 1; i < raw->depth && found->count < COUNT_OF(found->at); i++) {
        /* The frames beyond a signal's or a coroutine's are on another stack, and a virtual machine rewrites
         * the return addresses into code that it has generated. */
        if (!raw->frames[i].module || slots[i] <= slots[i - 1] ||
            (uintptr_t)slots[i] - (uintptr_t)slots[0] > LARGEST_STACK)
            break;
        const void *stored = NULL;
        if ((uintptr_t)slots[i] > address && host_memory_read(&stored, slots[i], sizeof stored) &&
            stored == addresses[i]) {
            found->at[found->count].slot = slots[i];
            found->at[found->count++].address = stored;
        }
    }
    return found->count;
}

bool return_slots_changed(const struct return_slots *slots)
{
    for (unsigned i = 0; i < slots->count; i++) {
        const void *stored = NULL;
        if (!host_memory_read(&stored, slots->at[i].slot, sizeof stored) || stored != slots->at[i].address)
            return true;
    }
    return false;
}
