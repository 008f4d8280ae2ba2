/* Taints, for passes/taint.c. The taint of a value says which of its lanes came from unwritten bytes, and which read
 * fetched them. It has room for one read: where two meet, the first is kept.
 *
 *     x  the tainted lanes in the low half, and in the high half those of them that have been computed with
 *     y  the site of the read plus one, below the top four bits of the offset
 *     z  the object that it read, and __CLB_PARTLY
 *     w  the offset in that object */
typedef uint4 __clb_taint;

#define __CLB_CLEAN ((__clb_taint)0)
#define __CLB_LANES 0xffffu
#define __CLB_COMPUTED_SHIFT 16
/* A lane has written bytes too. Taints do not follow single bytes, so whatever may pick those drops the taint. */
#define __CLB_PARTLY 0x80000000u

/* Of a variable that is declared without a value. Each read of it fills in the site and the offset. */
#define __CLB_UNASSIGNED(lanes, object) ((__clb_taint)(lanes, 0, object, 0))

__CLB_INLINE __clb_taint __clb_read_variable(__clb_taint taint, clb_u32 site, clb_u32 lanes, clb_u32 lane_bytes)
{
    lanes &= taint.x;
    taint.w = taint.y ? taint.w : (31 - clz(lanes & -lanes)) * lane_bytes;
    taint.y = taint.y ? taint.y : site + 1;
    return taint;
}

__CLB_INLINE __clb_taint __clb_computed(__clb_taint taint)
{
    taint.x |= taint.x << __CLB_COMPUTED_SHIFT;
    return taint;
}

__CLB_INLINE __clb_taint __clb_either_taint(__clb_taint a, __clb_taint b)
{
    __clb_taint taint = a.x ? a : b;
    taint.x = a.x | b.x;
    return taint;
}

__CLB_INLINE __clb_taint __clb_only(__clb_taint taint, clb_u32 lanes)
{
    taint.x &= (lanes & __CLB_LANES) * 0x10001u;
    return taint;
}

__CLB_INLINE __clb_taint __clb_both(__clb_taint a, __clb_taint b)
{
    return __clb_only(a, b.x);
}

__CLB_INLINE __clb_taint __clb_unless_partly(__clb_taint taint)
{
    taint.x = taint.z & __CLB_PARTLY ? 0 : taint.x;
    return taint;
}

/* Each of `lanes` depends on all the lanes of the value. */
__CLB_INLINE __clb_taint __clb_spread(__clb_taint taint, clb_u32 lanes)
{
    taint.x = (taint.x ? lanes : 0) | (taint.x > __CLB_LANES ? lanes << __CLB_COMPUTED_SHIFT : 0);
    return taint;
}

/* `from` and `to` list the numbers of `count` lanes, a hexadecimal digit each. */
__CLB_INLINE __clb_taint __clb_move_lanes(__clb_taint taint, clb_u64 from, clb_u64 to, clb_u32 count)
{
    clb_u32 moved = 0;
    for (clb_u32 i = 0; i < count; i++)
        moved |= (taint.x >> (from >> 4 * i & 15) & 0x10001u) << (to >> 4 * i & 15);
    taint.x = moved;
    return taint;
}

/* The same for lanes that stay side by side. */
__CLB_INLINE __clb_taint __clb_shift_lanes(__clb_taint taint, clb_u32 from, clb_u32 to, clb_u32 count)
{
    taint.x = (taint.x >> from & ((1u << count) - 1) * 0x10001u) << to;
    return taint;
}

/* A product or conjunction of integers is zero wherever a written operand is. The other lanes are undecided. */
__CLB_INLINE __clb_taint __clb_unless_settled(__clb_taint a, clb_u32 a_undecided, __clb_taint b, clb_u32 b_undecided)
{
    return __clb_either_taint(__clb_only(a, b_undecided | b.x), __clb_only(b, a_undecided | a.x));
}

__CLB_INLINE __clb_taint __clb_chosen_taint(clb_u32 takes_first, __clb_taint first, __clb_taint second)
{
    return __clb_either_taint(__clb_only(first, takes_first), __clb_only(second, ~takes_first));
}
