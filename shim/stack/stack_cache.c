#include "stack/stack_cache.h"

#include "common/hash_map.h"
#include "common/heap.h"
#include "stack/unwind.h"

enum { MOST_PER_PLACE = 16, BUDGET = 1024 * 1024, MOST_DEPTH = 64 };

/* It never changes once it is in the table. */
struct cached_stack {
    const struct cached_stack *next;
    const struct here *here;
    const struct stack *stack; /* NULL for one that could not be learnt, which still uses up a turn */
    int position, depth;
    struct {
        void *const *slot, *address;
    } frames[];
};

static struct hash_map cache;
static atomic_size_t spent;

static uint64_t key_of(const struct here *here)
{
    return ((uintptr_t)here->caller * UINT64_C(0x9e3779b97f4a7c15) + (uintptr_t)here) | 1;
}

/* Inner frames first: a slot is read only once the frames inside it have shown that it is there. */
__attribute__((no_sanitize("address", "thread"))) static bool matches(const struct cached_stack *cached)
{
    for (int i = 0; i < cached->depth; i++)
        if (*cached->frames[i].slot != cached->frames[i].address)
            return false;
    return true;
}

const struct stack *stack_cache_find(const struct here *here)
{
    for (const struct cached_stack *one = hash_map_get(&cache, key_of(here)); one; one = one->next)
        if (one->here == here && one->stack && matches(one))
            return one->stack;
    return NULL;
}

void stack_cache_learn(const struct here *here, void *const *addresses, int depth, const struct stack *stack)
{
    const struct cached_stack *others = hash_map_get(&cache, key_of(here));
    size_t size = sizeof *others + depth * sizeof *others->frames;
    if (spent > BUDGET || depth > MOST_DEPTH || (others && others->position == MOST_PER_PLACE))
        return;
    struct cached_stack *cached = heap_alloc(size);
    if (!cached)
        return;
    spent += size;
    *cached = (struct cached_stack){others, here, NULL, others ? others->position + 1 : 1, depth};
    void *const *slots[MOST_DEPTH];
    if (unwind_find_slots(addresses, depth, slots)) {
        for (int i = 0; i < depth; i++) {
            cached->frames[i].slot = slots[i];
            cached->frames[i].address = addresses[i];
        }
        cached->stack = matches(cached) ? stack : NULL;
    }
    if (!hash_map_put(&cache, key_of(here), cached))
        heap_free(cached);
}
