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

/* The deed of reading an object on which the program uses no atomic function. */
#define __CLB_PLAIN_LOAD (1 << CLB_DIGEST_SHIFT | CLB_LOAD)

/* How an access in a cell stands to the one that is being made. The last two are not in order with it. */
enum { __CLB_STALE, __CLB_EARLIER, __CLB_OWN, __CLB_AFTER_COPY, __CLB_PEER, __CLB_STRANGER };

/* The stamps of one address space, as one work-item sees them. */
struct __clb_view {
    clb_u64 start, fenced, group_mask;
    clb_u32 count_shift;
    int has_copies, is_alone;
};

__CLB_INLINE int __clb_is_own(struct __clb_view view, clb_u64 mine, clb_u64 cell)
{
    return ((cell ^ mine) & (((1ul << view.count_shift) - 1) >> CLB_STAMP_SHIFT << CLB_STAMP_SHIFT | view.group_mask)) == 0;
}

/* A copy belongs to the whole group. It is in order with what follows it, apart from what copies.cl finds. */
__CLB_INLINE int __clb_relation(struct __clb_view view, clb_u64 mine, clb_u64 cell)
{
    int relation = __clb_is_own(view, mine, cell) ? __CLB_OWN : __CLB_PEER;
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

/* An access that is not one of the usual cases. It is passed in memory, and each field is read where it is needed, because
 * the registers of the functions that get it count against the kernel. */
struct __clb_unusual {
    volatile __global clb_u64 *far; /* the cells of the next granule are at one of these two */
    volatile __local clb_u64 *near;
    __clb_size granule, end, extent;
    clb_u32 site, deed, object, shift;
    int is_local, is_near, has_two, has_no_shadow;
    /* The rest is filled in later. */
    struct __clb_view view;
    clb_u64 mine;
    int has_stored; /* the work-item may be among those that stored one value here, which it may then read back */
};

/* Enters an access in one granule, and gives a cell that it conflicts with, or 0. */
__CLB_INLINE clb_u64 __clb_visit(volatile __private const struct __clb_unusual *access)
{
    clb_u64 found = 0;
    _Pragma("unroll 1") for (int is_entered = 0;;) {
        int has_two = access->has_two;
        clb_u64 first = access->is_near ? access->near[0] : access->far[0];
        clb_u64 second = !has_two ? 0 : access->is_near ? access->near[1] : access->far[1];
        struct __clb_view view = {access->view.start,       access->view.fenced,     access->view.group_mask,
                                  access->view.count_shift, access->view.has_copies, access->view.is_alone};
        clb_u64 mine = access->mine, wanted = mine;
        clb_u32 action = mine & CLB_ACTION_MASK;
        int to_first = __clb_relation(view, mine, first), to_second = __clb_relation(view, mine, second), cell;
        int is_same = to_first >= __CLB_OWN && __clb_stores_same(mine, first);
        int is_shared = (first & CLB_ACTION_MASK) == CLB_SAME_STORE && to_first >= __CLB_OWN;
        if (is_shared && action == CLB_LOAD && access->has_stored)
            return found;
        if (to_first >= __CLB_PEER && __clb_conflicts(action, first & CLB_ACTION_MASK) && !(is_same && (is_shared || found)))
            found = first;
        if (to_second >= __CLB_PEER && __clb_conflicts(action, second & CLB_ACTION_MASK))
            found = second;
        if (action >= CLB_UPDATE) {
            wanted = is_same && (is_shared || to_first >= __CLB_PEER) ? first | CLB_SAME_STORE : mine;
            cell = wanted == first || to_first == __CLB_AFTER_COPY ? -1 : 0;
        } else {
            cell = has_two ? __clb_cell_for(view, mine, first, second, to_first, to_second, access->granule & 1) : -1;
        }
        if (is_entered || cell < 0)
            return found;
        clb_u64 old = cell ? second : first;
        is_entered = access->is_near ? __CLB_SWAP_CELL(access->near + cell, old, wanted) : __CLB_SWAP_CELL(access->far + cell, old, wanted);
        if (is_entered && !has_two)
            return found;
    }
}

/* Whether an access is from an earlier launch, or from this group before a fence. */
__CLB_INLINE int __clb_is_past(struct __clb_view view, clb_u64 mine, clb_u64 cell)
{
    return (cell < view.start) | ((cell < view.fenced) & !((cell ^ mine) & view.group_mask));
}

/* Whether a write may take the place of this access, or follow it, with no more ado. */
__CLB_INLINE int __clb_is_settled(struct __clb_view view, clb_u64 mine, clb_u64 cell)
{
    return __clb_is_past(view, mine, cell) | (__clb_is_own(view, mine, cell) & ((cell & CLB_ACTION_MASK) != CLB_SAME_STORE));
}

/* A read of local memory on which the program uses no atomic function. Many work-items of a GPU read one element at
 * once, and would queue up for a compare-and-swap, so they store plainly and look at who has won. */
__CLB_INLINE int __clb_read_plainly(volatile __local clb_u64 *near, struct __clb_view view, clb_u64 mine)
{
    clb_u64 second = near[1];
    if (second < view.fenced) {
        near[1] = mine;
        second = near[1];
    }
    clb_u64 first = near[0];
    if ((first < view.fenced) & !__clb_is_own(view, mine, second))
        near[0] = mine;
    return (first < view.fenced) | ((first & CLB_ACTION_MASK) == CLB_LOAD);
}

/* Does the work of __clb_visit in the usual cases, or gives 0. */
__CLB_INLINE int __clb_visit_quickly(volatile __global clb_u64 *far, volatile __local clb_u64 *near, int is_near, int has_two,
                                     struct __clb_view view, clb_u64 mine, clb_u32 deed)
{
    clb_u32 action = deed & CLB_ACTION_MASK;
    clb_u64 first = is_near ? near[0] : far[0];
    if (action >= CLB_UPDATE)
        return __clb_is_settled(view, mine, first) &&
               (is_near ? __CLB_SWAP_CELL(near, first, mine) : __CLB_SWAP_CELL(far, first, mine)) &&
               (!has_two || __clb_is_settled(view, mine, is_near ? near[1] : far[1]));
    if (!is_near) {
        clb_u64 second = has_two ? far[1] : 0;
        int is_free = __clb_is_past(view, mine, second), is_kept = __clb_is_own(view, mine, second) & ((second & CLB_ACTION_MASK) == action);
        return has_two && __clb_is_settled(view, mine, first) &&
               (is_free ? __CLB_SWAP_CELL(far + 1, second, mine) && far[0] == first : is_kept);
    }
    if (first < view.fenced)
        return deed == __CLB_PLAIN_LOAD && __clb_read_plainly(near, view, mine);
    /* If the first cell has an access like this one, two work-items are on record already. */
    return (first & CLB_ACTION_MASK) == action || (deed == __CLB_PLAIN_LOAD && __clb_is_own(view, mine, first));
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

__CLB_INLINE struct __clb_view __clb_view_of(__private const __clb_state *state, int is_local)
{
    clb_u64 fenced = __clb_fenced(state, is_local);
    struct __clb_view view = {is_local ? fenced : state->race_setting >> CLB_STAMP_SHIFT << CLB_STAMP_SHIFT, fenced,
                              is_local ? 0 : ~0ul << state->count_shift << (state->race_setting & CLB_COUNT_BITS_MASK),
                              state->count_shift, state->race_order & __CLB_HAS_COPIES, state->is_alone};
    return view;
}

__CLB_INLINE clb_u64 __clb_cell_of(__private const __clb_state *state, clb_u32 site, clb_u32 deed, int is_local)
{
    return __clb_now(state, is_local) | __CLB_RACE_TAG(site) << CLB_TAG_SHIFT | (deed == __CLB_PLAIN_LOAD ? CLB_LOAD : deed);
}

/* Bits of `stored`. Granules that share one can only hide a read of a value that several have stored. */
__CLB_INLINE clb_u32 __clb_stored_bits(__clb_size granule, __clb_size count, clb_u32 object)
{
    return rotate(count < 32 ? (1u << count) - 1 : ~0u, (clb_u32)granule + object * 7);
}

/* Only a kernel can give it a place that all of its sites share. */
struct __clb_spare {
    struct __clb_unusual access;
#if !__CLB_IS_CPU
    __clb_state state;
#endif
};

__CLB_INLINE void __clb_report_race(__private const __clb_state *state, __private const struct __clb_unusual *access, clb_u64 other)
{
    struct __clb_view view = access->view;
    clb_u64 mine = access->mine;
    int is_stranger = ((mine ^ other) & view.group_mask) != 0, is_same = __clb_stores_same(mine, other);
    clb_u32 gap = __clb_other_order(state, other, is_stranger);
    clb_u32 flags = (mine & CLB_ACTION_MASK) | (view.group_mask ? 0 : CLB_OF_LOCAL) |
                    (__clb_has_acquired(state, is_stranger) ? CLB_AFTER_ATOMIC : 0) |
                    state->last_barrier << CLB_BARRIER_TAG_SHIFT;
    flags |= is_stranger ? CLB_OF_OTHER_GROUP : !view.has_copies && (mine ^ other) >> view.count_shift ? CLB_ACROSS_BARRIER : 0;
    int is_gap = gap != CLB_GAP_COUNT;
    __clb_open_record record = __clb_race_record(state, is_gap ? CLB_KIND_RACE_GAP : is_same ? CLB_KIND_SAME_VALUE : CLB_KIND_RACE,
                                                 access->site, is_gap ? gap : flags, other - (view.group_mask ? view.start : 0),
                                                 access->object);
    if (record) {
        record->offset = access->granule << access->shift;
        record->extent = access->extent;
        record->bytes = 1 << access->shift;
    }
}

/* Enters the granules that are left, and reports what they conflict with. */
__CLB_INLINE void __clb_enter_slowly(__private const __clb_state *state, __private struct __clb_unusual *access)
{
    if (access->has_no_shadow) {
        __clb_race_gap(state, access->site, CLB_GAP_NO_SHADOW, access->object);
        return;
    }
    access->view = __clb_view_of(state, access->is_local);
    access->mine = __clb_cell_of(state, access->site, access->deed, access->is_local);
    _Pragma("unroll 1") do {
        access->has_stored = state->stored & __clb_stored_bits(access->granule, 1, access->object);
        clb_u64 other = __clb_visit(access);
        if (other)
            __clb_report_race(state, access, other);
        access->far += 1 << access->has_two;
        access->near += 2;
    } while (++access->granule < access->end);
}

__CLB_NO_INLINE void __clb_enter_slowly_apart(__private const __clb_state *state, __private struct __clb_unusual *access)
{
    __CLB_STAY_OUT_OF_LINE
    __clb_enter_slowly(state, access);
}

/* What is inlined at a site. All of it takes the fewest registers, and the longest to compile. */
enum { __CLB_INLINES_NOTHING, __CLB_INLINES_USUAL_CASES, __CLB_INLINES_ALL };

/* On a GPU, a state whose address is passed on has to be in memory all the time. So a rare call gets a copy of the
 * part that it reads. */
__CLB_INLINE __private __clb_state *__clb_state_for_call(__private __clb_state *state)
{
#if __CLB_IS_CPU || __CLB_KEEPS_ITEM
    return state;
#else
    __private __clb_state *copy = &state->spare->state;
#define __CLB_PASS_ON(a, b, c) copy->a = state->a, copy->b = state->b, copy->c = state->c
    __CLB_PASS_ON(results, slots, area);
    __CLB_PASS_ON(race_setting, race_order, group_stamp);
    __CLB_PASS_ON(place, is_alone, count_shift);
    __CLB_PASS_ON(global_count, global_fenced, is_full);
    __CLB_PASS_ON(local_count, local_fenced, last_barrier);
    __CLB_PASS_ON(acquired, sub_group_start, sub_group_size);
    copy->stored = state->stored, copy->mirror = state->mirror;
    return copy;
#endif
}

/* `deed` has the action, and the digest of a store. The access covers whole granules of 1 << grain bytes. */
__CLB_INLINE int __clb_enter(__private __clb_state *state, clb_u32 site, clb_u32 deed, __clb_size address,
                             __clb_origin origin, clb_u32 space, __clb_size bytes, clb_u32 grain, int inlines)
{
    clb_u32 action = deed & CLB_ACTION_MASK;
    __clb_avoid_copies(state, site, action, address, origin, space, bytes);
    origin = __clb_judged_origin(state, origin, address, bytes, space);
    struct __clb_shadow shadow = __clb_shadow_of(state, __CLB_SHADOWS_OF_2, origin.id);
    clb_u32 shift = shadow.detail & CLB_GRANULE_MASK;
    if (shadow.place == __CLB_NOWHERE || (shadow.place == __CLB_UNLISTED && action < CLB_UPDATE) || !bytes)
        return 1;
    int has_no_shadow = shadow.place == __CLB_UNLISTED || shift > grain;
    int is_local = space == CLB_GENERIC ? shadow.is_of_local : space == CLB_LOCAL;
    int is_near = is_local && shadow.place == __CLB_IN_AREA, has_two = is_local || !(shadow.detail & CLB_ONE_CELL);
    __clb_size granule = (address - origin.base + origin.lead) >> shift, end = granule + (bytes >> shift);
    volatile __global clb_u64 *far = (__global clb_u64 *)shadow.cells + (is_local ? 0 : shadow.detail >> CLB_FIRST_CELL_SHIFT);
    volatile __local clb_u64 *near = (__local clb_u64 *)(state->area + shadow.offset);
    struct __clb_view view = __clb_view_of(state, is_local);
    clb_u64 mine = __clb_cell_of(state, site, deed, is_local);
    if (action == CLB_STORE)
        state->stored |= __clb_stored_bits(granule, bytes >> shift, origin.id);
    if (inlines != __CLB_INLINES_NOTHING && !has_no_shadow && !view.has_copies && is_near == is_local) {
        _Pragma("unroll 1") while (__clb_visit_quickly(far + (granule << has_two), near + 2 * (clb_u32)granule, is_local, has_two, view, mine, deed))
            if (bytes >> shift == 1 || ++granule == end)
                return 1;
    }
    __private struct __clb_unusual *access = &state->spare->access;
    access->far = far + (granule << has_two);
    access->near = near + 2 * (clb_u32)granule;
    access->granule = granule, access->end = end, access->extent = origin.size;
    access->site = site, access->deed = deed, access->object = origin.id, access->shift = shift;
    access->is_local = is_local, access->is_near = is_near, access->has_two = has_two, access->has_no_shadow = has_no_shadow;
    if (inlines == __CLB_INLINES_ALL)
        __clb_enter_slowly(state, access);
    else
        __clb_enter_slowly_apart(__clb_state_for_call(state), access);
    return 1;
}

__CLB_NO_INLINE int __clb_race_apart(__private __clb_state *state, clb_u32 site, clb_u32 shape, __clb_size address,
                                     __clb_size base, __clb_size lead, __clb_size size, clb_u32 id, __clb_size bytes)
{
    __CLB_STAY_OUT_OF_LINE
    return __clb_enter(state, site, shape >> 6, address, __clb_object(base, lead, size, id), shape & CLB_SPACE_MASK, bytes,
                       shape >> 3 & CLB_GRANULE_MASK, __CLB_INLINES_USUAL_CASES);
}

#define __clb_race_called(state, site, deed, address, origin, space, bytes, grain, inlines)                          \
    __clb_race_apart(state, site, (deed) << 6 | (grain) << 3 | (space), address, (origin).base, (origin).lead, (origin).size, \
                     (origin).id, bytes)
#if __CLB_IS_CPU
#define __clb_race __clb_race_called
#else
#define __clb_race __clb_enter
#endif

/* In front of an access to an object that can race only if the launch has another argument in the same memory. The
 * library builds a second twin for such launches, and defines __CLB_MAY_OVERLAP. */
#define __CLB_HAS_NO_ALIASES (!__CLB_MAY_OVERLAP || !(__clb->race_setting & CLB_HAS_ALIASES))

#define __CLB_STORE_WITH(sum) ((sum) % CLB_DIGEST_MASK << CLB_DIGEST_SHIFT | CLB_STORE)

/* Adds some bytes of a struct to its sum. */
__CLB_INLINE clb_u32 __clb_digest(clb_u32 sum, __private const uchar *bytes, clb_u32 start, clb_u32 end)
{
    for (clb_u32 i = start; i < end; i++)
        sum = sum * 3 + bytes[i];
    return sum;
}

/* The store of a struct, from when its address is known until its value is. */
struct __clb_waiting {
    int is_due;
    __clb_size address;
    __clb_origin origin;
};

__CLB_INLINE int __clb_await_digest(__private struct __clb_waiting *store, __clb_size address, __clb_origin origin)
{
    store->address = address;
    store->origin = origin;
    return store->is_due = 1;
}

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
        __CLB_STORE_WITH(__clb_sum);                                      \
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
