/* What a work-item knows of the order of accesses: the stamps of common/race_abi.h, and how barriers move them.
 * Within a launch only barriers give order, so a count of them does the work of a vector clock. */

/* On a CPU each check is a call. It is far quicker to compile, and an atomic function costs more than a call. */
#if __CLB_IS_CPU
#define __CLB_RACE_INLINE __CLB_NO_INLINE
#else
#define __CLB_RACE_INLINE __CLB_INLINE
#endif

/* The last group of a launch may be smaller than the others. */
#if __OPENCL_C_VERSION__ >= 200
#define __CLB_FULL_SIZE get_enqueued_local_size
#else
#define __CLB_FULL_SIZE get_local_size
#endif

#define __CLB_RACE_TAG(site) CLB_RACE_TAG((site) >> CLB_UNIT_SHIFT, (site) & CLB_INDEX_MASK)

/* What a kernel has that can give order in other ways. passes/race_order.h has the same. */
enum {
    __CLB_HAS_FENCES = 1,
    __CLB_HAS_GLOBAL_BARRIERS = 2,
    __CLB_HAS_UNKNOWN_BARRIERS = 4,
    __CLB_HAS_BARRIERS = 8,
    __CLB_HAS_COPIES = 16,
};
/* The words of the area's header that are used here and in divergence.cl. */
enum { __CLB_ACQUIRED_ANY, __CLB_ACQUIRED_GLOBAL, __CLB_FIRST_VOTE, __CLB_OTHER_VOTE, __CLB_VOTE_NUMBER };
#define __CLB_GROUP_WORD(state, index) (((volatile __local struct __clb_area *)(state)->area)->passes[index])

__CLB_INLINE clb_u64 __clb_group_shape(void)
{
    return __CLB_FULL_SIZE(0) | __CLB_FULL_SIZE(1) << CLB_SIZE_BITS | (clb_u64)__CLB_FULL_SIZE(2) << 2 * CLB_SIZE_BITS;
}

/* As with __CLB_ITEM, only PoCL keeps it in the state. */
#if __CLB_KEEPS_ITEM
#define __CLB_GROUP_SHAPE state->race_shape
#else
#define __CLB_GROUP_SHAPE __clb_group_shape()
#endif

__CLB_INLINE void __clb_begin_races(__private __clb_state *state, clb_u64 setting, clb_u32 order,
                                    __private struct __clb_copy *copies, __private struct __clb_spare *spare)
{
    clb_u32 x = __CLB_FULL_SIZE(0), y = __CLB_FULL_SIZE(1), z = __CLB_FULL_SIZE(2);
    clb_u32 count_bits = setting & CLB_COUNT_BITS_MASK, count_shift = CLB_STAMP_SHIFT + 32 - clz(x * y * z - 1);
    clb_u64 group = ((clb_u64)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    state->race_setting = setting;
    state->race_shape = __clb_group_shape();
    state->spare = spare;
    state->race_order = order;
    state->place = (get_local_id(2) * y + get_local_id(1)) * x + get_local_id(0);
    state->is_alone = order & __CLB_HAS_COPIES && __clb_group_size() == 1;
    state->count_shift = count_shift;
    state->group_stamp = (setting >> CLB_STAMP_SHIFT << CLB_STAMP_SHIFT) + (group << count_bits << count_shift);
    state->global_count = state->global_fenced = 0;
    state->local_count = state->local_fenced = 1;
    state->copies = copies;
    state->is_full = state->last_barrier = state->stored = state->acquired = state->sub_group_size = state->sub_group_start = 0;
    state->copy_count = state->split = state->votes = state->has_diverged = state->witness = state->parting = 0;
}

typedef volatile __global struct clb_record *__clb_open_record;

/* Its arguments are values, since on a GPU a state whose address is passed on has to be in memory. They are few, since
 * its registers count against the kernel. */
__CLB_NO_INLINE __clb_open_record __clb_start_race_record(__CLB_RESULTS_PARAMETERS, clb_u32 kind,
                                                          clb_u32 site __CLB_ITEM_PARAMETERS)
{
    __CLB_STAY_OUT_OF_LINE
    /* Correct kernels have gaps, at each access of a site, and should not queue up to count them. */
    __clb_open_record record = (__global struct clb_record *)(results + 1) + (site & (slots - 1));
    if (kind == CLB_KIND_RACE_GAP && record->key == ((site + 1) | kind << CLB_KIND_SHIFT))
        return 0;
    record = __clb_claim(results, mirror, slots, kind, site);
    if (record) {
        record->work_item[0] = __CLB_ITEM(0);
        record->work_item[1] = __CLB_ITEM(1);
        record->work_item[2] = __CLB_ITEM(2);
    }
    return record;
}

/* Gives the record if there is more to fill in, as __clb_claim does. */
__CLB_INLINE __clb_open_record __clb_race_record(__private const __clb_state *state, clb_u32 kind, clb_u32 site, clb_u32 flags,
                                                 clb_u64 other, clb_u32 object)
{
    __clb_open_record record = __clb_start_race_record(__CLB_RESULTS_OF(state), kind, site __CLB_ITEM_ARGUMENTS);
    if (record) {
        record->object = object;
        record->misalignment = flags;
        record->detail[0] = other;
        record->detail[1] = __CLB_GROUP_SHAPE | (state->race_setting & CLB_COUNT_BITS_MASK) << 3 * CLB_SIZE_BITS;
    }
    return record;
}

__CLB_INLINE int __clb_race_gap(__private const __clb_state *state, clb_u32 site, clb_u32 gap, clb_u32 object)
{
    __clb_race_record(state, CLB_KIND_RACE_GAP, site, gap, 0, object);
    return 1;
}

/* It fits a stamp beside the places of a group of 8,192. */
enum { __CLB_MOST_LOCAL_COUNT = (1 << 27) - 1 };

/* Each barrier and copy is counted. One that does not fence global memory only makes a report more exact, so it may
 * use only half of that count. */
__CLB_INLINE int __clb_tick(__private __clb_state *state, clb_u32 site, clb_u32 fences, int is_barrier)
{
    clb_u32 most = (1u << (state->race_setting & CLB_COUNT_BITS_MASK)) - 1;
    int is_needed = !is_barrier || fences & CLK_GLOBAL_MEM_FENCE;
    state->is_full |= is_needed && state->global_count == most;
    state->global_count += state->global_count < (is_needed ? most : most / 2);
    state->local_count = min(state->local_count + 1, (clb_u32)__CLB_MOST_LOCAL_COUNT);
    state->global_fenced = fences & CLK_GLOBAL_MEM_FENCE ? state->global_count : state->global_fenced;
    state->local_fenced = fences & CLK_LOCAL_MEM_FENCE ? state->local_count : state->local_fenced;
    if (is_barrier) {
        state->last_barrier = __CLB_RACE_TAG(site);
        state->stored = 0;
    }
    state->sub_group_size = fences & CLK_LOCAL_MEM_FENCE && fences & CLK_GLOBAL_MEM_FENCE ? 0 : state->sub_group_size;
    return 1;
}

__CLB_INLINE int __clb_count_is_full(__private const __clb_state *state, int is_local)
{
    return is_local ? state->local_count == __CLB_MOST_LOCAL_COUNT : state->is_full;
}

/* The stamp of an access that is made now, in its place in a cell. */
__CLB_INLINE clb_u64 __clb_now(__private const __clb_state *state, int is_local)
{
    return (is_local ? 0 : state->group_stamp) | (clb_u64)(is_local ? state->local_count : state->global_count) << state->count_shift |
           (clb_u64)state->place << CLB_STAMP_SHIFT;
}

/* The group's cells below this are from before its last fence. A count that is full makes all of them seem so. */
__CLB_INLINE clb_u64 __clb_fenced(__private const __clb_state *state, int is_local)
{
    clb_u64 count = (clb_u64)(is_local ? state->local_fenced : state->global_fenced) << state->count_shift;
    return __clb_count_is_full(state, is_local) ? ~0ul : (is_local ? 0 : state->group_stamp) | count;
}

/* At an exit. It is not done at the barrier, so that there is no branch in front of that. */
#define __CLB_REPORT_FULL_COUNT(site) \
    ((__clb_count_is_full(__clb, 0) | __clb_count_is_full(__clb, 1)) && __clb_race_gap(__clb, site, CLB_GAP_MANY_BARRIERS, 0))

#define __CLB_SUB_GROUP_BARRIER \
    (__clb->sub_group_start = __clb->place - get_sub_group_local_id(), __clb->sub_group_size = get_sub_group_size(), 1)

/* The work-item uses the result of an atomic function, which may tell it that another has finished. The rest of its
 * group knows that from the next barrier on. */
__CLB_RACE_INLINE int __clb_acquire(__private __clb_state *state, clb_u32 space)
{
    int is_global = space != CLB_LOCAL;
    if (state->race_order & __CLB_HAS_BARRIERS && !(state->acquired >> is_global)) {
        if (!__CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY))
            __CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY) = state->local_count;
        if (is_global && !__CLB_GROUP_WORD(state, __CLB_ACQUIRED_GLOBAL))
            __CLB_GROUP_WORD(state, __CLB_ACQUIRED_GLOBAL) = state->local_count;
    }
    state->acquired |= 1 << is_global;
    return 1;
}

__CLB_INLINE int __clb_has_acquired(__private const __clb_state *state, int is_global)
{
    clb_u64 first = state->race_order & __CLB_HAS_BARRIERS ? __CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY + is_global) : 0;
    return state->acquired >> is_global || (first && first < state->local_count);
}
