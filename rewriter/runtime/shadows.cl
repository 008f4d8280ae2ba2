/* Shadow memory, for the passes that keep some. emit/shadows.c writes the start of each kernel:
 *
 *     __clb_open_area(...);                          if the kernel has an area
 *     struct __clb_shadow __clb_shadows[] = {...};   for each pass, an entry for each of the kernel's objects
 *     __clb_list_shadows(...);
 *
 * The objects are the pointer arguments and the local variables. Their numbers follow each other, so an origin leads
 * to its entry by a subtraction, which the compiler can usually fold. */

enum __clb_place {
    __CLB_UNLISTED, /* the object is not one of the kernel's own */
    __CLB_NOWHERE,  /* the pass wanted no shadow, or there was no room */
    __CLB_IN_GLOBAL,
    __CLB_IN_AREA,
};

struct __clb_shadow {
    __global char *cells; /* in global memory */
    clb_u64 detail;       /* the library's for a buffer; the shift for a local object */
    clb_u32 offset;       /* in the area */
    clb_u32 place;
    clb_u32 is_of_local; /* the object is in local memory, wherever its shadow is */
};

/* The start of the area. It is zero when the kernel's own code starts, and so are the shadows of local memory. */
struct __clb_area {
    clb_u32 spill, finished;
    clb_u64 passes[CLB_AREA_HEADER / 8 - 1]; /* the last is that of bitmaps.cl */
};

__CLB_INLINE clb_u32 __clb_group_size(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

__CLB_INLINE clb_u32 __clb_place_in_group(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

/* The wait ends, since a group that holds a lock is running. */
__CLB_NO_INLINE clb_u32 __clb_lock_spill(volatile __global clb_u32 *locks, clb_u32 spills, clb_u32 at)
{
    while (atomic_cmpxchg(&locks[at % spills], 0u, 1u))
        at++;
    return at % spills;
}

/* Has barriers in it. A CPU's driver makes a loop of the code between two, so there the second costs little. */
__CLB_INLINE void __clb_open_area(__private __clb_state *state, __local char *area, __global char *spill, clb_u32 spills,
                                  clb_u32 bytes)
{
    clb_u32 place = __clb_place_in_group(), size = __clb_group_size();
    int is_spilled = spills && spills != CLB_NO_SPILL;
    volatile __local struct __clb_area *header = (__local struct __clb_area *)area;
    for (clb_u32 i = place; i < (CLB_AREA_HEADER + (spills ? 0 : bytes)) / 8; i += size)
        ((volatile __local clb_u64 *)area)[i] = 0;
    if (is_spilled && place == 0)
        header->spill = __clb_lock_spill((__global clb_u32 *)spill, spills, get_group_id(0) + 61 * get_group_id(1));
    __CLB_JOIN
    barrier(CLK_LOCAL_MEM_FENCE);
    state->area = area;
    state->spill_lock = is_spilled ? (__global clb_u32 *)spill + header->spill : 0;
    state->spilled = is_spilled ? spill + 4 * CLB_MOST_SPILLS + (__clb_size)header->spill * bytes : 0;
    for (clb_u32 i = place; i < (is_spilled ? bytes / 8 : 0); i += size)
        ((volatile __global clb_u64 *)state->spilled)[i] = 0;
    __CLB_JOIN
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* At each exit of a kernel with an area. The last work-item to leave gives up the room in global memory. */
__CLB_INLINE int __clb_close_area(__private __clb_state *state)
{
    if (state->spill_lock) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (atomic_inc(&((__local struct __clb_area *)state->area)->finished) == __clb_group_size() - 1)
            atomic_xchg(state->spill_lock, 0u);
    }
    return 1;
}

__CLB_INLINE struct __clb_shadow __clb_no_shadow(clb_u32 place)
{
    struct __clb_shadow shadow = {0, 0, 0, place, 0};
    return shadow;
}

__CLB_INLINE struct __clb_shadow __clb_buffer_shadow(__global char *cells, clb_u64 detail)
{
    struct __clb_shadow shadow = {cells, detail, 0, cells ? __CLB_IN_GLOBAL : __CLB_NOWHERE, 0};
    return shadow;
}

__CLB_INLINE struct __clb_shadow __clb_local_shadow(__private __clb_state *state, clb_u32 spills, clb_u32 offset,
                                                    clb_u32 shift)
{
    struct __clb_shadow shadow = {state->spilled + offset, shift, CLB_AREA_HEADER + offset,
                                  !spills ? __CLB_IN_AREA : spills == CLB_NO_SPILL ? __CLB_NOWHERE : __CLB_IN_GLOBAL, 1};
    return shadow;
}

__CLB_INLINE void __clb_list_shadows(__private __clb_state *state, __private const struct __clb_shadow *shadows,
                                     clb_u32 first_object, clb_u32 object_count)
{
    state->shadows = shadows;
    state->first_object = first_object;
    state->object_count = object_count;
}

/* `pass` is __CLB_SHADOWS_OF_n, where n is the pass's bit of enum protocol_check. */
__CLB_INLINE struct __clb_shadow __clb_shadow_of(__private const __clb_state *state, clb_u32 pass, clb_u32 id)
{
    clb_u32 index = (id & CLB_SITE_MASK) - state->first_object, space = id >> CLB_SPACE_SHIFT & CLB_SPACE_MASK;
    if (id <= CLB_NULL || space == CLB_SVM || index >= state->object_count)
        return __clb_no_shadow(__CLB_UNLISTED);
    return state->shadows[pass * state->object_count + index];
}

/* The origin by which the bounds pass has let an access through. */
__CLB_INLINE __clb_origin __clb_judged_origin(__private __clb_state *state, __clb_origin origin, __clb_size address,
                                              __clb_size bytes, clb_u32 space)
{
    return origin.id < CLB_UNNAMED ? __clb_recover(state, origin.id, address, bytes, space) : origin;
}
