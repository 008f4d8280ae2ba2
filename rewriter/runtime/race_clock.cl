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

__CLB_INLINE void __clb_begin_races(__private __clb_state *state, clb_u64 setting, clb_u32 order,
                                    __private struct __clb_copy *copies)
{
    clb_u32 x = __CLB_FULL_SIZE(0), y = __CLB_FULL_SIZE(1), z = __CLB_FULL_SIZE(2);
    clb_u32 count_bits = setting & CLB_COUNT_BITS_MASK, count_shift = CLB_STAMP_SHIFT + 32 - clz(x * y * z - 1);
    clb_u64 group = ((clb_u64)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    state->race_setting = setting;
    state->race_shape = x | y << CLB_SIZE_BITS | (clb_u64)(z | count_bits << CLB_SIZE_BITS) << 2 * CLB_SIZE_BITS;
    state->race_order = order;
    state->place = (get_local_id(2) * y + get_local_id(1)) * x + get_local_id(0);
    state->is_alone = __clb_group_size() == 1;
    state->count_shift = count_shift;
    state->global_fenced = (setting >> CLB_STAMP_SHIFT << CLB_STAMP_SHIFT) + (group << count_bits << count_shift);
    state->local_fenced = 1ul << count_shift;
    state->global_now = state->global_fenced | (clb_u64)state->place << CLB_STAMP_SHIFT;
    state->local_now = state->local_fenced | (clb_u64)state->place << CLB_STAMP_SHIFT;
    state->copies = copies;
    state->is_full = state->last_barrier = state->stored = state->acquired = state->sub_group_size = state->sub_group_start = 0;
    state->copy_count = state->split = state->votes = state->has_diverged = state->witness = state->parting = 0;
}

/* A work-item's own part of a record. It travels as values, since on a GPU a state whose address is passed on
 * has to be in memory. */
#define __CLB_REPORTER state->results, state->slots, state->race_shape __CLB_ITEM_ARGUMENTS

__CLB_NO_INLINE void __clb_race_record(clb_u32 kind, clb_u32 site, clb_u32 flags, clb_u64 other, clb_u32 object,
                                       clb_u64 offset, clb_u64 extent, clb_u32 bytes, __global struct clb_results *results,
                                       clb_u32 slots, clb_u64 shape __CLB_ITEM_PARAMETERS)
{
    __CLB_STAY_OUT_OF_LINE
    /* Correct kernels have gaps, at each access of a site, and should not queue up to count them. */
    volatile __global struct clb_record *record = (__global struct clb_record *)(results + 1) + (site & (slots - 1));
    if (kind == CLB_KIND_RACE_GAP && record->key == ((site + 1) | kind << CLB_KIND_SHIFT))
        return;
    record = __clb_claim(results, slots, kind, site);
    if (!record)
        return;
    record->object = object;
    record->misalignment = flags;
    record->offset = offset;
    record->extent = extent;
    record->bytes = bytes;
    record->detail[0] = other;
    record->detail[1] = shape;
    record->work_item[0] = __CLB_ITEM(0);
    record->work_item[1] = __CLB_ITEM(1);
    record->work_item[2] = __CLB_ITEM(2);
}

__CLB_INLINE int __clb_race_gap(__private __clb_state *state, clb_u32 site, clb_u32 gap, clb_u32 object)
{
    __clb_race_record(CLB_KIND_RACE_GAP, site, gap, 0, object, 0, 0, 0, __CLB_REPORTER);
    return 1;
}

/* Each barrier, copy and wait is counted. One that does not fence global memory only makes a report more exact, so
 * it may use only half of the count. A count that is full makes all of the group's accesses seem ordered. */
__CLB_INLINE int __clb_tick(__private __clb_state *state, clb_u32 site, clb_u32 fences, int is_barrier)
{
    clb_u64 step = 1ul << state->count_shift, most = (1ul << (state->race_setting & CLB_COUNT_BITS_MASK)) - 1;
    clb_u64 count = state->global_now >> state->count_shift & most;
    int is_needed = !is_barrier || fences & CLK_GLOBAL_MEM_FENCE;
    int global_is_full = is_needed && count == most, local_is_full = state->local_now + step < step;
    state->global_now += count < (is_needed ? most : most / 2) ? step : 0;
    state->local_now += local_is_full ? 0 : step;
    if (fences & CLK_GLOBAL_MEM_FENCE)
        state->global_fenced = state->global_now & -step;
    if (fences & CLK_LOCAL_MEM_FENCE)
        state->local_fenced = state->local_now & -step;
    state->global_fenced |= global_is_full ? ~0ul : 0;
    state->local_fenced |= local_is_full ? ~0ul : 0;
    if (is_barrier) {
        state->last_barrier = __CLB_RACE_TAG(site);
        state->stored = 0;
    }
    state->sub_group_size = fences & CLK_LOCAL_MEM_FENCE && fences & CLK_GLOBAL_MEM_FENCE ? 0 : state->sub_group_size;
    state->is_full |= global_is_full | local_is_full;
    return 1;
}

/* At an exit. It is not done at the barrier, so that there is no branch in front of that. */
#define __CLB_REPORT_FULL_COUNT(site) (__clb->is_full && __clb_race_gap(__clb, site, CLB_GAP_MANY_BARRIERS, 0))

#define __CLB_SUB_GROUP_BARRIER \
    (__clb->sub_group_start = __clb->place - get_sub_group_local_id(), __clb->sub_group_size = get_sub_group_size(), 1)

/* The work-item uses the result of an atomic function, which may tell it that another has finished. The rest of its
 * group knows that from the next barrier on. */
__CLB_RACE_INLINE int __clb_acquire(__private __clb_state *state, clb_u32 space)
{
    int is_global = space != CLB_LOCAL;
    if (state->race_order & __CLB_HAS_BARRIERS && !(state->acquired >> is_global)) {
        if (!__CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY))
            __CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY) = state->local_now;
        if (is_global && !__CLB_GROUP_WORD(state, __CLB_ACQUIRED_GLOBAL))
            __CLB_GROUP_WORD(state, __CLB_ACQUIRED_GLOBAL) = state->local_now;
    }
    state->acquired |= 1 << is_global;
    return 1;
}

__CLB_INLINE int __clb_has_acquired(__private const __clb_state *state, int is_global)
{
    clb_u64 first = state->race_order & __CLB_HAS_BARRIERS ? __CLB_GROUP_WORD(state, __CLB_ACQUIRED_ANY + is_global) : 0;
    return state->acquired >> is_global || (first && first >> state->count_shift < state->local_now >> state->count_shift);
}
