#include "base/shortcut.h"

#include "base/heap.h"
#include "base/table.h"
#include "base/unwind.h"

enum { MOST_PER_PLACE = 16, BUDGET = 1024 * 1024, MOST_DEPTH = 64 };

/* It never changes once it is in the table. */
struct shortcut {
    const struct shortcut *next;
    const struct here *here;
    const struct stack *stack; /* NULL for one that could not be learnt, which still uses up a turn */
    int position, depth;
    struct {
        void *const *slot, *address;
    } frames[];
};

static struct table shortcuts;
static atomic_size_t spent;

static uint64_t key_of(const struct here *here)
{
    return ((uintptr_t)here->caller * UINT64_C(0x9e3779b97f4a7c15) + (uintptr_t)here) | 1;
}

/* Inner frames first: a slot is read only once the frames inside it have shown that it is there. */
__attribute__((no_sanitize("address", "thread"))) static bool matches(const struct shortcut *shortcut)
{
    for (int i = 0; i < shortcut->depth; i++)
        if (*shortcut->frames[i].slot != shortcut->frames[i].address)
            return false;
    return true;
}

const struct stack *shortcut_find(const struct here *here)
{
    for (const struct shortcut *one = table_get(&shortcuts, key_of(here)); one; one = one->next)
        if (one->here == here && one->stack && matches(one))
            return one->stack;
    return NULL;
}

void shortcut_learn(const struct here *here, void *const *addresses, int depth, const struct stack *stack)
{
    const struct shortcut *others = table_get(&shortcuts, key_of(here));
    size_t size = sizeof *others + depth * sizeof *others->frames;
    if (spent > BUDGET || depth > MOST_DEPTH || (others && others->position == MOST_PER_PLACE))
        return;
    struct shortcut *shortcut = heap_alloc(size);
    if (!shortcut)
        return;
    spent += size;
    *shortcut = (struct shortcut){others, here, NULL, others ? others->position + 1 : 1, depth};
    void *const *slots[MOST_DEPTH];
    if (unwind_find_slots(addresses, depth, slots)) {
        for (int i = 0; i < depth; i++) {
            shortcut->frames[i].slot = slots[i];
            shortcut->frames[i].address = addresses[i];
        }
        shortcut->stack = matches(shortcut) ? stack : NULL;
    }
    if (!table_put(&shortcuts, key_of(here), shortcut))
        heap_free(shortcut);
}
