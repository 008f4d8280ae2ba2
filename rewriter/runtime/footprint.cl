/* The device's part of passes/footprint.c: marks which bytes of each argument a launch touches. A launch that is
 * given no footprints to fill pays one test for each access. */

/* Most accesses find their bits set, and need no atomic operation. */
__CLB_INLINE void __clb_set_bits(volatile __global clb_u32 *words, clb_u32 first, clb_u32 end)
{
    for (clb_u32 word = first / 32, last = end - 1; first < end && word <= last / 32; word++) {
        clb_u32 bits = (word == first / 32 ? ~0u << first % 32 : ~0u) & (word == last / 32 ? ~0u >> (31 - last % 32) : ~0u);
        if (~words[word] & bits)
            atomic_or(&words[word], bits);
    }
}

/* The footprints are a hash table whose key is the object. `how` is an enum clb_use, times two, plus one if the
 * access may leave out some of its bytes. */
__CLB_NO_INLINE int __clb_mark(__global struct clb_results *results, clb_u32 slots, clb_u32 count, clb_u32 id,
                               __clb_size offset, __clb_size size, __clb_size bytes, clb_u32 how)
{
    __CLB_STAY_OUT_OF_LINE
    __global struct clb_footprint *all = (__global struct clb_footprint *)((__global struct clb_record *)(results + 1) + slots + 1);
    volatile __global struct clb_footprint *own = all;
    clb_u32 key = (id & ~(CLB_SPACE_MASK << CLB_SPACE_SHIFT)) + 1, holder = 0;
    for (clb_u32 tries = 0; id > CLB_NULL && size < 0xffffffffu && holder != key && tries < count; tries++) {
        own = all + (key + tries) % count;
        holder = own->key ? own->key : atomic_cmpxchg(&own->key, 0u, key);
        holder = holder ? holder : key;
    }
    if (holder != key)
        results->unmarked = 1;
    if (holder != key || !bytes)
        return 1;
    volatile __global struct clb_marks *marks = &own->uses[how / 2];
    clb_u32 first = offset, last = offset + bytes - 1, shift = 32 - clz((clb_u32)(size - 1) / CLB_GRANULES);
    if (~first > marks->first_inverted)
        atomic_max(&marks->first_inverted, ~first);
    if (last >= marks->end)
        atomic_max(&marks->end, last + 1);
    if (~(clb_u32)bytes > marks->narrowest_inverted)
        atomic_max(&marks->narrowest_inverted, ~(clb_u32)bytes);
    clb_u32 low = first >> shift, high = last >> shift;
    __clb_set_bits(marks->touched, low, high + 1);
    if (how & 1) {
        marks->inexact = 1;
        return 1;
    }
    __clb_set_bits(marks->starts, low + (low << shift < first), high + 1);
    __clb_set_bits(marks->samples, low + (CLB_SAMPLE(low, shift) < first), high + (CLB_SAMPLE(high, shift) <= last));
    return 1;
}

__CLB_INLINE int __clb_touch(__private const __clb_state *state, __clb_size address, __clb_origin origin, __clb_size bytes,
                             clb_u32 how)
{
    return __builtin_expect(!state->footprints, 1) ||
           __clb_mark(state->results, state->slots, state->footprints, origin.id, address - origin.base + origin.lead,
                      origin.size, bytes, how);
}

__CLB_NO_INLINE int __clb_touch_called(__private const __clb_state *state, __clb_size address, __clb_origin origin,
                                       __clb_size bytes, clb_u32 how)
{
    __CLB_STAY_OUT_OF_LINE
    return __clb_touch(state, address, origin, bytes, how);
}
