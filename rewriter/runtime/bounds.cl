/* The checks of passes/bounds.c and passes/hoist.c. A correct access costs one subtraction and one unsigned
 * comparison, which also catches a negative offset, as that wraps around to a large one.
 *
 * An access covers `bytes`, and begins `skip` bytes past `address`: v.z has the address of v and skips two lanes.
 * The alignment is that of the address. */

/* Written so that all but the last comparison is the same for every access of one size to one object.
 * A plain "size < bytes ? 0 : ..." would be split off into a second branch at each access. */
__CLB_INLINE int __clb_is_inside(__clb_size address, __clb_origin origin, __clb_size skip, __clb_size bytes,
                              __clb_size alignment)
{
    __clb_size distance = address - origin.base;
    __clb_size limit = origin.size - __CLB_LEAST(origin.size, bytes - 1);
    return (((origin.base ^ -distance) & (alignment - 1)) == 0) & (distance + origin.lead + skip < limit);
}

/* The traits of an object that forbid an access. `use` has CLB_NO_READ if it reads, and CLB_NO_WRITE if it writes. */
#define __CLB_DENIED(origin, use, alignment) ((origin).traits & ((use) | ((alignment) * 2 & CLB_NO_ALIGNMENTS)))

/* Not zero if an index leaves its row: then it has the index and the number of the row. `others` stands for the other
 * rows on the way to the access. */
#define __CLB_STRAY(index, count, row, others) ((__clb_size)index < count ? others : (clb_u64)index << 32 | (row + 1))

/* An access inside its object is always made, and recorded if it is denied or strays. For most sites the compiler can
 * tell that it is neither, and nothing is left of this. */
__CLB_INLINE int __clb_allow_inside(__private __clb_state *state, clb_u32 site, __clb_size address, __clb_origin origin,
                                    __clb_size bytes, clb_u32 denied, clb_u64 stray)
{
    clb_u32 kind = denied & (CLB_NO_READ | CLB_NO_WRITE) ? CLB_KIND_DENIED : denied ? CLB_KIND_UNDER_ALIGNED : CLB_KIND_STRAY;
    if (__builtin_expect(denied || stray, 0))
        __clb_record_made(__CLB_RESULTS_OF(state), kind, site, origin.id, bytes, address - origin.base + origin.lead,
                          origin.size, denied ? denied : stray __CLB_ITEM_ARGUMENTS);
    return 1;
}

/* Whether the access may go ahead. An origin with no object always fails the first test, and is then looked up
 * by its address. If that finds nothing to judge by, the access is made, and the log says that it was not checked. */
__CLB_INLINE int __clb_allow(__private __clb_state *state, clb_u32 site, __clb_size address, __clb_origin origin,
                          clb_u32 space, __clb_size skip, __clb_size bytes, __clb_size alignment, clb_u32 use, clb_u64 stray)
{
    if (__builtin_expect(__clb_is_inside(address, origin, skip, bytes, alignment), 1))
        return __clb_allow_inside(state, site, address + skip, origin, bytes, __CLB_DENIED(origin, use, alignment), stray);
    if (origin.id < CLB_UNNAMED) {
        origin = __clb_recover(state, origin.id, address + skip, bytes, space);
        if (__clb_is_inside(address, origin, skip, bytes, alignment))
            return __clb_allow_inside(state, site, address + skip, origin, bytes, __CLB_DENIED(origin, use, alignment), stray);
    }
    if (origin.id == CLB_UNNAMED) {
        if (site != __CLB_NO_SITE && !state->results->unjudged)
            state->results->unjudged = state->mirror->unjudged = site + 1;
        return 1;
    }
    /* In two parts, which both fold to zero for a plain subscript: then the address need not be kept. */
    __clb_size distance = address - origin.base, low = alignment - 1;
    clb_u32 misalignment = ((origin.base & low) + (distance & low)) & low;
    __clb_record(__CLB_RESULTS_OF(state), site, origin.id, misalignment, distance + origin.lead + skip,
                 origin.size, bytes __CLB_ITEM_ARGUMENTS);
    return 0;
}

__CLB_NO_INLINE int __clb_allow_apart(__private __clb_state *state, clb_u32 site, __clb_size address, __clb_size base,
                                      __clb_size lead, __clb_size size, clb_u32 id, clb_u32 traits, clb_u32 shape,
                                      __clb_size bytes, clb_u64 stray)
{
    __CLB_STAY_OUT_OF_LINE
    return __clb_allow(state, site, address, __clb_object_with(base, lead, size, id, traits), shape & CLB_SPACE_MASK,
                       shape >> 5 & 255, bytes, shape >> 13, shape >> 3 & 3, stray);
}

/* The origin goes in parts, since a struct as an argument is slow to compile and makes PoCL 7 inline the call. */
#define __clb_allow_called(state, site, address, origin, space, skip, bytes, alignment, use, stray)                    \
    __clb_allow_apart(state, site, address, (origin).base, (origin).lead, (origin).size, (origin).id, (origin).traits, \
                      space | use << 3 | skip << 5 | alignment << 13, bytes, stray)

/* The check of an lvalue, inside __CLB_READ or __CLB_WRITE. A type may be smaller for the driver than for libclang,
 * as where local pointers have 32 bits. */
#define __CLB_ALLOW(inlining, site, origin, space, skip, bytes, alignment, use, stray)                    \
    __CLB_INLINING_##inlining(__clb_allow)(__clb, __CLB_SITE(site), (size_t)__clb_p, origin, space, skip, \
                                           __CLB_LEAST(bytes, sizeof *__clb_q),                           \
                                           __CLB_LEAST(alignment, __alignof__(*__clb_q)), use, stray)

/* The form of passes/compact.c. On these drivers all address spaces are one, so a read that is not allowed can
 * be sent to __clb_zeros, and a write to the global sink. The site's constants share one argument. */
#if __CLB_IS_CPU
__CLB_STATIC __constant char __clb_zeros[128] __attribute__((aligned(128))) = {0};

__CLB_NO_INLINE __clb_size __clb_divert(__private __clb_state *state, __clb_size address,
                                        __private const __clb_origin *origin, clb_u64 constants, clb_u64 stray)
{
    __CLB_STAY_OUT_OF_LINE
    clb_u32 shape = constants >> 32, use = shape >> 27;
    if (__clb_allow(state, constants, address, *origin, shape >> 24 & CLB_SPACE_MASK, shape >> 16 & 255, shape >> 8 & 255,
                    shape & 255, use, stray))
        return address;
    return use & CLB_NO_WRITE ? (size_t)state->global_sink : (size_t)__clb_zeros;
}

#define __CLB_COMPACT(form, address, like, sink, constants, inlining, site, origin, space, skip, bytes, alignment, use, stray) \
    (*(__typeof__(&like))__clb_divert(__clb, (size_t)address, origin, constants | __CLB_UNIT << CLB_UNIT_SHIFT, stray))
#else
#define __CLB_COMPACT(form, address, like, sink, constants, inlining, site, origin, space, skip, bytes, alignment, use, stray) \
    form(address, alignment, __CLB_ALLOW(inlining, site, *origin, space, skip, bytes, alignment, use, stray), sink)
#endif

/* A counted loop whose addresses move in equal steps is written twice:
 *
 *     if (({ __CLB_COUNT(k, n - 1, 1, 1) & __CLB_ALL_INSIDE(&a[__clb_k], a_origin, ...); }))
 *         for (; k < n; k++) sum += a[k];
 *     else
 *         for (; k < n; k++) sum += __CLB_READ(&a[k], ...);
 *
 * __CLB_COUNT declares the counter's first and last values, and tests that nothing wraps around between them. */
#define __CLB_COUNT(counter, limit, step, known_step)                               \
    typedef __CLB_VALUE_TYPE(counter) __clb_counter;                                \
    const long __clb_first = counter, __clb_limit = limit;                          \
    const long __clb_last = __clb_limit - (__clb_limit - __clb_first) % known_step; \
    ((0 <= __clb_first) & (__clb_first <= __clb_limit) & (__clb_limit < 1 << 30) & (0 < step) & (step < 1 << 30))

#define __CLB_ROUNDS (__clb_last - __clb_first + 1)

/* `address` is written with __clb_k in place of the counter. */
#define __CLB_ADDRESS_AT(count, address)     \
    ({                                       \
        const __clb_counter __clb_k = count; \
        (size_t) address;                    \
    })

/* An index that wraps around on the way shows as steps that do not add up. */
__CLB_INLINE int __clb_all_inside(__clb_size first, __clb_size second, __clb_size last, __clb_size steps,
                               __clb_origin origin, __clb_size skip, __clb_size bytes, __clb_size alignment, clb_u32 use)
{
    __clb_size step = second - first;
    return __clb_is_inside(first, origin, skip, bytes, alignment) & __clb_is_inside(last, origin, skip, bytes, alignment) &
           (last - first == steps * step) & ((step & (alignment - 1)) == 0) & !__CLB_DENIED(origin, use, alignment);
}

#define __CLB_ALL_INSIDE(address, origin, skip, bytes, alignment, use)                                     \
    __clb_all_inside(__CLB_ADDRESS_AT(__clb_first, address), __CLB_ADDRESS_AT(__clb_first + 1, address),   \
                     __CLB_ADDRESS_AT(__clb_last, address), __clb_last - __clb_first, origin, skip, bytes, \
                     alignment, use)

#define __CLB_ALL_IN_ROW(index, count) \
    ((__CLB_ADDRESS_AT(__clb_first, index) < count) & (__CLB_ADDRESS_AT(__clb_last, index) < count))
