/* The checks of passes/races.c. common/race_abi.h has the layout of a cell.
 *
 * The first cell of a granule keeps the last write, and the second a read or an atomic access. While there is no
 * write to keep, the first holds a second work-item's read: whoever writes next then differs from one of the two.
 * An access enters itself and then looks again, so of two that come at once, one sees the other. */

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define __CLB_SWAP_CELL(cell, old, wanted) (atom_cmpxchg(cell, old, wanted) == old)
#else
#define __CLB_SWAP_CELL(cell, old, wanted) (*(cell) = wanted, 1)
#endif

/* How an access in a cell stands to the one that is being made. The last two are not in order with it. */
enum { __CLB_STALE, __CLB_EARLIER, __CLB_OWN, __CLB_AFTER_COPY, __CLB_PEER, __CLB_STRANGER };

/* The stamps of one address space, as one work-item sees them. */
struct __clb_view {
    clb_u64 start, fenced, group_mask;
    clb_u32 count_shift;
    int has_copies, is_alone;
};

/* A copy belongs to the whole group. It is in order with what follows it, apart from what copies.cl finds. */
__CLB_INLINE int __clb_relation(struct __clb_view view, clb_u64 mine, clb_u64 cell)
{
    int is_own = ((cell ^ mine) & ((1ul << view.count_shift) - 1)) >> CLB_STAMP_SHIFT == 0;
    int relation = is_own ? __CLB_OWN : __CLB_PEER;
    if (view.has_copies && ((mine & 3) == CLB_COPY_FROM || (cell & 3) == CLB_COPY_FROM)) {
        clb_u64 my_count = mine >> view.count_shift, its_count = cell >> view.count_shift;
        if ((cell & 3) != CLB_COPY_FROM)
            relation = its_count >= my_count ? __CLB_AFTER_COPY : view.is_alone ? __CLB_OWN : __CLB_PEER;
        else
            relation = my_count >= its_count ? __CLB_EARLIER : (mine & 3) == CLB_COPY_FROM ? __CLB_AFTER_COPY : __CLB_PEER;
    }
    return cell < view.start ? __CLB_STALE : (cell ^ mine) & view.group_mask ? __CLB_STRANGER : cell < view.fenced ? __CLB_EARLIER : relation;
}

__CLB_INLINE int __clb_conflicts(clb_u32 action, clb_u32 other)
{
    return ((action | other) >= CLB_UPDATE) | ((action == CLB_ATOMIC) & (other < CLB_ATOMIC_LOAD)) |
           ((other == CLB_ATOMIC) & (action < CLB_ATOMIC_LOAD));
}

__CLB_INLINE int __clb_stores_same(clb_u64 mine, clb_u64 cell)
{
    return (mine & CLB_ACTION_MASK) == CLB_STORE && ((mine ^ cell) & ((1 << CLB_TAG_SHIFT) - 2)) == 0;
}

/* Which cell a read or an atomic access takes: 0, 1, or -1 for none. If there is room for only one of two, odd
 * and even granules choose differently. */
__CLB_INLINE int __clb_cell_for(struct __clb_view view, clb_u64 mine, clb_u64 first, clb_u64 second, int to_first,
                                int to_second, int is_odd)
{
    clb_u32 action = mine & CLB_ACTION_MASK, held = first & CLB_ACTION_MASK, kept = second & CLB_ACTION_MASK;
    int has_write = held >= CLB_UPDATE && to_first != __CLB_STALE && (view.group_mask || to_first != __CLB_EARLIER);
    if (to_first == __CLB_OWN && (held == action || (has_write && action == CLB_LOAD)))
        return -1;
    if (to_second <= __CLB_EARLIER || (kept == CLB_ATOMIC_LOAD && action != kept))
        return 1;
    if ((to_second == __CLB_OWN && kept == action) || to_second == __CLB_AFTER_COPY)
        return -1;
    if (has_write)
        return to_second == __CLB_OWN || (mine > second) != is_odd ? 1 : -1;
    return to_first <= __CLB_EARLIER || (to_second == __CLB_STRANGER && !((first ^ second) & view.group_mask)) ? 0 : -1;
}

/* Enters an access in one granule, and gives a cell that it conflicts with, or 0. `has_stored` says that this
 * work-item may be among those that stored one value here, which it may then read back. */
__CLB_INLINE clb_u64 __clb_visit(volatile __global clb_u64 *far, volatile __local clb_u64 *near, int is_near, int has_two,
                                 struct __clb_view view, clb_u64 mine, int is_odd, int has_stored)
{
    clb_u32 action = mine & CLB_ACTION_MASK;
    clb_u64 found = 0;
    for (int is_entered = 0;;) {
        clb_u64 first = is_near ? near[0] : far[0], second = !has_two ? 0 : is_near ? near[1] : far[1], wanted = mine;
        int to_first = __clb_relation(view, mine, first), to_second = __clb_relation(view, mine, second), cell;
        int is_same = to_first >= __CLB_OWN && __clb_stores_same(mine, first);
        int is_shared = (first & CLB_ACTION_MASK) == CLB_SAME_STORE && to_first >= __CLB_OWN;
        if (is_shared && action == CLB_LOAD && has_stored)
            return found;
        if (to_first >= __CLB_PEER && __clb_conflicts(action, first & CLB_ACTION_MASK) && !(is_same && (is_shared || found)))
            found = first;
        if (to_second >= __CLB_PEER && __clb_conflicts(action, second & CLB_ACTION_MASK))
            found = second;
        if (action >= CLB_UPDATE) {
            wanted = is_same && (is_shared || to_first >= __CLB_PEER) ? first | CLB_SAME_STORE : mine;
            cell = wanted == first || to_first == __CLB_AFTER_COPY ? -1 : 0;
        } else {
            cell = has_two ? __clb_cell_for(view, mine, first, second, to_first, to_second, is_odd) : -1;
        }
        if (is_entered || cell < 0)
            return found;
        clb_u64 old = cell ? second : first;
        is_entered = is_near ? __CLB_SWAP_CELL(near + cell, old, wanted) : __CLB_SWAP_CELL(far + cell, old, wanted);
        if (is_entered && !has_two)
            return found;
    }
}

/* Why two accesses that no barrier parts may be in order all the same, or CLB_GAP_COUNT. */
__CLB_INLINE clb_u32 __clb_other_order(__private const __clb_state *state, clb_u64 other, int is_stranger)
{
    clb_u32 place = (other & ((1ul << state->count_shift) - 1)) >> CLB_STAMP_SHIFT, order = state->race_order;
    if (!is_stranger && order & __CLB_HAS_UNKNOWN_BARRIERS)
        return CLB_GAP_UNKNOWN_BARRIER;
    if (!is_stranger && place - state->sub_group_start < state->sub_group_size)
        return CLB_GAP_SUB_GROUP;
    int has_fences = order & __CLB_HAS_FENCES || (is_stranger && order & __CLB_HAS_GLOBAL_BARRIERS);
    return has_fences && __clb_has_acquired(state, is_stranger) ? CLB_GAP_ATOMICS : CLB_GAP_COUNT;
}

__CLB_INLINE void __clb_report_race(__private __clb_state *state, clb_u32 site, struct __clb_view view, clb_u64 mine,
                                    clb_u64 other, __clb_origin origin, __clb_size offset, clb_u32 bytes)
{
    int is_stranger = ((mine ^ other) & view.group_mask) != 0, is_same = __clb_stores_same(mine, other);
    clb_u32 gap = __clb_other_order(state, other, is_stranger);
    clb_u32 flags = (mine & CLB_ACTION_MASK) | (view.group_mask ? 0 : CLB_OF_LOCAL) |
                    (__clb_has_acquired(state, is_stranger) ? CLB_AFTER_ATOMIC : 0) |
                    state->last_barrier << CLB_BARRIER_TAG_SHIFT;
    flags |= is_stranger ? CLB_OF_OTHER_GROUP : !view.has_copies && (mine ^ other) >> view.count_shift ? CLB_ACROSS_BARRIER : 0;
    int is_gap = gap != CLB_GAP_COUNT;
    __clb_race_record(is_gap ? CLB_KIND_RACE_GAP : is_same ? CLB_KIND_SAME_VALUE : CLB_KIND_RACE, site, is_gap ? gap : flags,
                      other - (view.group_mask ? view.start : 0), origin.id, offset, origin.size, bytes, __CLB_REPORTER);
}

/* `deed` has the action, and the digest of a store. The access covers whole granules of 1 << grain bytes. */
__CLB_INLINE void __clb_enter(__private __clb_state *state, clb_u32 site, clb_u32 deed, __clb_size address,
                              __clb_origin origin, clb_u32 space, __clb_size bytes, clb_u32 grain)
{
    origin = __clb_judged_origin(state, origin, address, bytes, space);
    struct __clb_shadow shadow = __clb_shadow_of(state, __CLB_SHADOWS_OF_2, origin.id);
    clb_u32 shift = shadow.detail & CLB_GRANULE_MASK;
    if (shadow.place == __CLB_NOWHERE || (shadow.place == __CLB_UNLISTED && (deed & CLB_ACTION_MASK) < CLB_UPDATE))
        return;
    if (shadow.place == __CLB_UNLISTED || shift > grain) {
        __clb_race_gap(state, site, CLB_GAP_NO_SHADOW, origin.id);
        return;
    }
    int is_local = space == CLB_GENERIC ? shadow.is_of_local : space == CLB_LOCAL;
    int has_two = is_local || !(shadow.detail & CLB_ONE_CELL);
    struct __clb_view view = {is_local ? state->local_fenced : state->race_setting >> CLB_STAMP_SHIFT << CLB_STAMP_SHIFT,
                              is_local ? state->local_fenced : state->global_fenced,
                              is_local ? 0 : ~0ul << state->count_shift << (state->race_setting & CLB_COUNT_BITS_MASK),
                              state->count_shift, state->race_order & __CLB_HAS_COPIES, state->is_alone};
    clb_u64 mine = (is_local ? state->local_now : state->global_now) | __CLB_RACE_TAG(site) << CLB_TAG_SHIFT | deed;
    __clb_size offset = address - origin.base + origin.lead, granule = offset >> shift, end = granule + (bytes >> shift);
    volatile __global clb_u64 *far = (__global clb_u64 *)shadow.cells + (is_local ? 0 : shadow.detail >> CLB_FIRST_CELL_SHIFT);
    volatile __local clb_u64 *near = (__local clb_u64 *)(state->area + shadow.offset);
    clb_u64 other = 0;
    __clb_size where = 0;
    _Pragma("unroll 1") do {
        clb_u32 bit = 1u << ((granule + origin.id * 7) & 31);
        clb_u64 found = is_local && shadow.place == __CLB_IN_AREA
                            ? __clb_visit(0, near + 2 * (clb_u32)granule, 1, 1, view, mine, granule & 1, state->stored & bit)
                            : __clb_visit(far + (granule << has_two), 0, 0, has_two, view, mine, granule & 1, state->stored & bit);
        state->stored |= (deed & CLB_ACTION_MASK) == CLB_STORE ? bit : 0;
        if (found && (!other || __clb_stores_same(mine, other))) {
            other = found;
            where = granule << shift;
        }
    } while (++granule < end);
    if (__builtin_expect(other != 0, 0))
        __clb_report_race(state, site, view, mine, other, origin, where, 1 << shift);
}

__CLB_INLINE int __clb_race_inlined(__private __clb_state *state, clb_u32 site, clb_u32 deed, __clb_size address,
                                    __clb_origin origin, clb_u32 space, __clb_size bytes, clb_u32 grain)
{
    __clb_avoid_copies(state, site, deed & CLB_ACTION_MASK, address, origin, space, bytes);
    __clb_enter(state, site, deed, address, origin, space, bytes, grain);
    return 1;
}

__CLB_NO_INLINE int __clb_race_apart(__private __clb_state *state, clb_u32 site, clb_u32 shape, __clb_size address,
                                     __clb_size base, __clb_size lead, __clb_size size, clb_u32 id, __clb_size bytes)
{
    __CLB_STAY_OUT_OF_LINE
    return __clb_race_inlined(state, site, shape >> 6, address, __clb_object(base, lead, size, id), shape & CLB_SPACE_MASK, bytes,
                              shape >> 3 & CLB_GRANULE_MASK);
}

#define __clb_race_called(state, site, deed, address, origin, space, bytes, grain)                                   \
    __clb_race_apart(state, site, (deed) << 6 | (grain) << 3 | (space), address, (origin).base, (origin).lead, (origin).size, \
                     (origin).id, bytes)
#if __CLB_IS_CPU
#define __clb_race __clb_race_called
#else
#define __clb_race __clb_race_inlined
#endif

/* In front of an access to an object that can race only if the launch has another argument in the same memory. */
#define __CLB_HAS_NO_ALIASES (!(__clb->race_setting & CLB_HAS_ALIASES))

/* The deed of storing a value, of which `count` words are looked at. The modulus is prime, so values that differ
 * in one bit or by a little have different digests. */
#define __CLB_STORE_OF(value, word, count)                                \
    ({                                                                    \
        union {                                                           \
            __CLB_VALUE_TYPE(value) __clb_whole;                          \
            word __clb_words[count];                                      \
        } __clb_u = {value};                                              \
        clb_u32 __clb_sum = 0;                                            \
        for (int __clb_i = 0; __clb_i < count; __clb_i++)                 \
            __clb_sum = __clb_sum * 3 + __clb_u.__clb_words[__clb_i] % CLB_DIGEST_MASK; \
        __clb_sum % CLB_DIGEST_MASK << CLB_DIGEST_SHIFT | CLB_STORE;      \
    })

/* A check comes before its access, so a look at the memory has to tell whether a compare-and-swap will write. */
#define __CLB_SWAP_DEED(type, space, pointer, expected) \
    (*(volatile space type *)(pointer) == (type)(expected) ? CLB_ATOMIC : CLB_ATOMIC_LOAD)

/* Each work-item enters its share of a copy. */
__CLB_NO_INLINE int __clb_enter_copy(__private __clb_state *state, clb_u32 site, clb_u32 action, __clb_size address,
                                     __clb_size base, __clb_size lead, __clb_size size, clb_u32 id, clb_u32 space,
                                     __clb_size count, __clb_size stride, clb_u32 element, clb_u32 grain, clb_u32 events,
                                     clb_u32 share, clb_u32 sharers)
{
    __CLB_STAY_OUT_OF_LINE
    int is_dense = stride == 1;
    for (__clb_size i = share; i < count; i += sharers)
        __clb_race_apart(state, site, action << 6 | grain << 3 | space, address + i * stride * element, base, lead, size, id,
                         element);
    struct __clb_copy copy = {address, __clb_span(count, stride, element), is_dense ? 0 : stride * element, element, site,
                              events, action, space == CLB_LOCAL};
    __clb_add_copy(state, copy);
    return 1;
}

#define __CLB_ENTER_COPY(site, action, address, origin, space, count, stride, element, grain, events)                      \
    __clb_enter_copy(__clb, site, action, address, (origin).base, (origin).lead, (origin).size, (origin).id, space, count, \
                     stride, element, grain, events, __clb_place_in_group(), __clb_group_size())
