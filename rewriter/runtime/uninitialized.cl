/* The checks of passes/uninitialized.c. A read looks at the bitmap of its object (bitmaps.cl), and gives its value a taint
 * (taint.cl), which copies keep. It is a fault when a tainted value decides a branch or an address, or when something
 * computed from it is stored.
 *
 *     x = a[i];      ({ __clb_taint t = 0; x = __CLB_READ(&a[i], (t = __clb_load(...), 1)); x_taint = t; });
 *     b[i] = x + 1;  ({ __clb_cursor c; __CLB_WRITE(&b[i], (c = ..., 1)) = x + 1;
 *                       __clb_store(__clb, c, ..., __clb_computed(x_taint), ...); });
 *
 * Lanes count from the cursor, and only those from the first to the last of an access are known to lie in the object. */

#define __CLB_LOWEST(lanes) (31 - clz((lanes) & -(lanes)))

/* The record is that of the read. `use` is the site that used the value, or copied it to the object `target`. */
__CLB_NO_INLINE void __clb_record_taint(__CLB_RESULTS_PARAMETERS, clb_u32 kind, clb_u32 use,
                                        clb_u32 target, clb_u32 read, clb_u32 object, clb_u32 offset __CLB_ITEM_PARAMETERS)
{
    __CLB_STAY_OUT_OF_LINE
    clb_u32 site = (read & CLB_SITE_MASK) - 1;
    /* Correct kernels make such copies too, so counting them is not worth an atomic operation each. */
    volatile __global struct clb_record *record = (__global struct clb_record *)(results + 1) + (site & (slots - 1));
    if (kind == CLB_KIND_COPIED && record->key == ((site + 1) | kind << CLB_KIND_SHIFT))
        return;
    record = __clb_claim(results, mirror, slots, kind, site);
    if (!record)
        return;
    record->object = object & ~__CLB_PARTLY;
    record->offset = (clb_u64)(read >> CLB_KIND_SHIFT) << 32 | offset;
    record->detail[0] = use;
    record->detail[1] = target;
    record->work_item[0] = __CLB_ITEM(0);
    record->work_item[1] = __CLB_ITEM(1);
    record->work_item[2] = __CLB_ITEM(2);
}

/* From a bit for each byte to one for each lane that has any. Bit 16 says that a lane has only some. */
__CLB_NO_INLINE clb_u32 __clb_lanes_of_bytes(clb_u32 bytes, clb_u32 lane_bytes)
{
    __CLB_STAY_OUT_OF_LINE
    clb_u32 lanes = 0, whole = __CLB_ONES(lane_bytes);
    for (clb_u32 lane = 0; bytes; lane++, bytes >>= lane_bytes)
        lanes |= (bytes & whole) == 0 ? 0 : 1u << lane | ((bytes & whole) != whole) << 16;
    return lanes;
}

__CLB_NO_INLINE clb_u32 __clb_bytes_of_lanes(clb_u32 lanes, clb_u32 lane_bytes)
{
    __CLB_STAY_OUT_OF_LINE
    clb_u32 bytes = 0;
    for (clb_u32 at = 0; at < 32; at += lane_bytes, lanes >>= 1)
        bytes |= lanes & 1 ? __CLB_ONES(lane_bytes) << at : 0;
    return bytes;
}

/* The functions from here on are those that the twin's code calls. */

/* It is a fault if any of these bits of the taint is set. */
__CLB_INLINE void __clb_use(__private __clb_state *state, __clb_taint taint, clb_u32 bits, clb_u32 site)
{
    if (__builtin_expect(taint.x & bits, 0))
        __clb_record_taint(__CLB_RESULTS_OF(state), CLB_KIND_UNWRITTEN, site, 0, taint.y, taint.z,
                           taint.w __CLB_ITEM_ARGUMENTS);
    __CLB_JOIN
}

/* Of the lanes from `first` up to `end`. */
__CLB_INLINE __clb_taint __clb_load(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, clb_u32 site,
                                    clb_u32 first, clb_u32 end, clb_u32 lane_bytes)
{
    __clb_bits bits = __clb_locate(state, cursor, space, first * lane_bytes);
    clb_u32 lanes = 0, partly = 0, size = (end - first) * lane_bytes;
    /* The usual case goes first, where compilers can see that nothing follows from it. */
    if (__builtin_expect(!bits.space || (size <= 32 && !__clb_clear_bits(bits, bits.offset + first * lane_bytes, size, 0)), 1))
        return __CLB_CLEAN;
    for (clb_u32 lane = first; lane < end; lane += 32 / lane_bytes) {
        clb_u32 count = __CLB_LEAST(end - lane, 32 / lane_bytes);
        clb_u32 bytes = __clb_unwritten(state, bits, lane * lane_bytes, count * lane_bytes);
        clb_u32 found = !bytes      ? 0
                        : count > 1 ? __clb_lanes_of_bytes(bytes, lane_bytes)
                                    : 1 | (bytes != __CLB_ONES(lane_bytes)) << 16;
        lanes |= (found & __CLB_LANES) << lane;
        partly |= found >> 16;
    }
    clb_u64 offset = bits.offset + (end - first == 1 ? first : __CLB_LOWEST(lanes)) * lane_bytes;
#ifdef POCL_DEVICE_ADDRESS_BITS
    /* PoCL 3.1 crashes on a constant vector that is computed from a local variable's address. */
    offset += (int)state->results->zero;
#endif
    return (__clb_taint)(lanes, (site + 1) | (clb_u32)(offset >> 32) << CLB_KIND_SHIFT,
                         bits.id | (partly ? __CLB_PARTLY : 0), (clb_u32)offset);
}

__CLB_NO_INLINE __clb_taint __clb_load_apart(__private __clb_state *state, __CLB_CURSOR_PARAMETERS, clb_u32 site,
                                             clb_u32 shape)
{
    __CLB_STAY_OUT_OF_LINE
    return __clb_load(state, __clb_cursor_at(offset, bitmap, id), shape >> 24, site, shape & 255, shape >> 8 & 255,
                      shape >> 16 & 255);
}

__CLB_INLINE __clb_taint __clb_load_called(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, clb_u32 site,
                                           clb_u32 first, clb_u32 end, clb_u32 lane_bytes)
{
    return __clb_load_apart(state, __CLB_CURSOR_PARTS(cursor), site, first | end << 8 | lane_bytes << 16 | space << 24);
}

/* A lane that is a copy of an unwritten one leaves its bits as they are. The copy is recorded, so that a report can say
 * where the value came from. After a fault the lanes count as written, so that it is reported once. */
__CLB_INLINE void __clb_store(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, __clb_taint taint,
                              clb_u32 site, clb_u32 lanes, clb_u32 lane_bytes)
{
    clb_u32 first = __CLB_LOWEST(lanes), end = 32 - clz(lanes), copied = 0;
    __clb_bits bits = __clb_locate_write(state, cursor, space, first * lane_bytes);
    if (__builtin_expect(taint.x, 0)) {
        int is_fault = taint.x > __CLB_LANES;
        copied = is_fault ? 0 : __clb_unless_partly(taint).x;
        __clb_record_taint(__CLB_RESULTS_OF(state), is_fault ? CLB_KIND_UNWRITTEN : CLB_KIND_COPIED, site, bits.id,
                           taint.y, taint.z, taint.w __CLB_ITEM_ARGUMENTS);
    }
    for (clb_u32 lane = first; lane < end; lane += 32 / lane_bytes) {
        clb_u32 count = __CLB_LEAST(end - lane, 32 / lane_bytes), written = (lanes & ~copied) >> lane & __CLB_ONES(count);
        __clb_set_written(bits, lane * lane_bytes, count * lane_bytes,
                       written == __CLB_ONES(count) ? __CLB_ONES(count * lane_bytes)
                       : count == 1                 ? 0
                                                    : __clb_bytes_of_lanes(written, lane_bytes));
    }
    __CLB_JOIN
}

__CLB_NO_INLINE void __clb_store_apart(__private __clb_state *state, __CLB_CURSOR_PARAMETERS, __clb_taint taint,
                                       clb_u32 site, clb_u32 shape)
{
    __CLB_STAY_OUT_OF_LINE
    __clb_store(state, __clb_cursor_at(offset, bitmap, id), shape >> 24, taint, site, shape & __CLB_LANES, shape >> 16 & 255);
}

__CLB_INLINE void __clb_store_called(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, __clb_taint taint,
                                     clb_u32 site, clb_u32 lanes, clb_u32 lane_bytes)
{
    __clb_store_apart(state, __CLB_CURSOR_PARTS(cursor), taint, site, lanes | lane_bytes << 16 | space << 24);
}
