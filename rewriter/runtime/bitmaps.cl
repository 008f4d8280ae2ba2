/* Bitmaps, for passes/bitmaps.c. An object that may be unwritten has a bit for each byte, which is set once the byte is
 * written. Bits are never cleared, so one that is seen set needs no second look.
 *
 * The bitmaps of buffers and local memory are shadows, as in shadows.cl; a buffer's detail is the byte of the bitmap at
 * which it starts. That of a private variable is a private array, whose address is in the origin. */

/* Where the bits of an access are. NVIDIA's compiler would keep this or a cursor in memory if it had padding. */
typedef struct {
    __clb_size words, offset;
    clb_u32 space; /* of the words, or 0 if there are none */
    clb_u32 id, is_of_local, unused;
} __clb_bits;

/* The place of an access. If the origin has no object, the offset is the address. */
typedef struct {
    __clb_size offset, bitmap, words;
    clb_u32 id;
    clb_u32 located; /* 0, or __CLB_LOCATED with the rest of its __clb_bits */
} __clb_cursor;

#define __CLB_LOCATED(space, is_of_local) (1 | (is_of_local) << 1 | (space) << 2)

/* A cursor goes to a call in parts, for the reason given at __clb_allow_called. */
#define __CLB_CURSOR_PARAMETERS __clb_size offset, __clb_size bitmap, clb_u32 id
#define __CLB_CURSOR_PARTS(cursor) cursor.offset, cursor.bitmap, cursor.id
#define __CLB_NO_CURSOR __clb_no_cursor()

__CLB_INLINE __clb_cursor __clb_cursor_at(__CLB_CURSOR_PARAMETERS)
{
    __clb_cursor cursor = {offset, bitmap, 0, id, 0};
    return cursor;
}

__CLB_INLINE __clb_cursor __clb_no_cursor(void)
{
    __clb_cursor cursor = __clb_cursor_at(0, 0, CLB_NULL);
    cursor.located = __CLB_LOOKUP ? 0 : __CLB_LOCATED(0, 0);
    return cursor;
}

__CLB_INLINE __clb_cursor __clb_cursor_of(__clb_origin origin, __clb_size address)
{
    return __clb_cursor_at(address - origin.base + origin.lead, origin.bitmap, origin.id);
}

__CLB_INLINE __clb_origin __clb_with_bitmap(__clb_origin origin, __private clb_u32 *bitmap)
{
    origin.bitmap = (size_t)bitmap;
    return origin;
}

/* The access is known to be inside its object only from `skip` on. */
__CLB_INLINE __clb_bits __clb_locate(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, __clb_size skip)
{
    __clb_bits bits = {cursor.located ? cursor.words : cursor.bitmap, cursor.offset,
                       cursor.located ? cursor.located >> 2 : cursor.bitmap ? CLB_PRIVATE : 0, cursor.id,
                       cursor.located >> 1 & 1, 0};
    if (cursor.located || space == CLB_PRIVATE || (space == CLB_GENERIC && cursor.bitmap))
        return bits;
#if __CLB_LOOKUP
    __clb_origin origin = __clb_judged_origin(state, __clb_none(cursor.id), cursor.offset + skip, 1, space);
    bits.offset -= origin.base;
    bits.id = origin.id & ~CLB_NEAREST;
#endif
    struct __clb_shadow shadow = __clb_shadow_of(state, __CLB_SHADOWS_OF_4, bits.id);
    bits.is_of_local = space != CLB_GLOBAL && space != CLB_CONSTANT && shadow.is_of_local;
    int is_in_area = bits.is_of_local && shadow.place == __CLB_IN_AREA;
    bits.words = is_in_area ? (size_t)(state->area + shadow.offset)
                            : (size_t)(shadow.cells + (bits.is_of_local ? 0 : shadow.detail));
    bits.space = is_in_area ? CLB_LOCAL : shadow.place == __CLB_IN_GLOBAL ? CLB_GLOBAL : 0;
    return bits;
}

/* For a cursor that is kept until its store. There its object would depend on whether the access was allowed, and to
 * look that up a GPU would keep the table of shadows in memory. */
__CLB_INLINE __clb_cursor __clb_located(__private __clb_state *state, __clb_cursor cursor, clb_u32 space)
{
#if !__CLB_LOOKUP
    __clb_bits bits = __clb_locate(state, cursor, space, 0);
    cursor.words = bits.words;
    cursor.located = __CLB_LOCATED(bits.space, bits.is_of_local);
#endif
    return cursor;
}

#define __clb_located_called(state, cursor, space) cursor

/* Set once a group may have written local memory without setting its bits. All of that memory then counts as written. */
#define __CLB_LOCAL_UNFOLLOWED(state) (((volatile __local clb_u32 *)state->area)[CLB_AREA_HEADER / 4 - 1])

__CLB_INLINE void __clb_stop_following_local(__private __clb_state *state)
{
    if (state->has_area)
        __CLB_LOCAL_UNFOLLOWED(state) = 1;
}

__CLB_INLINE __clb_bits __clb_locate_write(__private __clb_state *state, __clb_cursor cursor, clb_u32 space,
                                           __clb_size skip)
{
    __clb_bits bits = __clb_locate(state, cursor, space, skip);
    if ((space == CLB_LOCAL || space == CLB_GENERIC) && bits.id == CLB_UNNAMED)
        __clb_stop_following_local(state);
    return bits;
}

/* A cache may hold an older word, so a bit that seems clear is read again, `afresh`. */
__CLB_INLINE clb_u32 __clb_bitmap_word(__clb_bits bits, __clb_size index, int afresh)
{
    if (bits.space == CLB_PRIVATE)
        return ((__private clb_u32 *)bits.words)[index];
    if (bits.space == CLB_LOCAL)
        return afresh ? ((volatile __local clb_u32 *)bits.words)[index] : ((__local clb_u32 *)bits.words)[index];
    return afresh ? ((volatile __global clb_u32 *)bits.words)[index] : ((__global clb_u32 *)bits.words)[index];
}

#define __CLB_ONES(count) (0xffffffffu >> (32 - (count)))

__CLB_INLINE clb_u32 __clb_clear_bits(__clb_bits bits, __clb_size offset, clb_u32 bytes, int afresh)
{
    clb_u32 shift = offset & 31, word = __clb_bitmap_word(bits, offset >> 5, afresh) >> shift;
    if (shift + bytes > 32)
        word |= __clb_bitmap_word(bits, (offset >> 5) + 1, afresh) << (32 - shift);
    return ~word & __CLB_ONES(bytes);
}

/* A bit for each unwritten byte, of up to 32. */
__CLB_INLINE clb_u32 __clb_unwritten(__private __clb_state *state, __clb_bits bits, __clb_size skip, clb_u32 bytes)
{
    clb_u32 clear = bits.space ? __clb_clear_bits(bits, bits.offset + skip, bytes, 0) : 0;
    if (__builtin_expect(!clear, 1) || bits.space == CLB_PRIVATE)
        return clear;
    return bits.is_of_local && __CLB_LOCAL_UNFOLLOWED(state) ? 0 : __clb_clear_bits(bits, bits.offset + skip, bytes, 1);
}

__CLB_INLINE void __clb_set_word(__clb_bits bits, __clb_size index, clb_u32 word)
{
    if (bits.space == CLB_PRIVATE)
        ((__private clb_u32 *)bits.words)[index] |= word;
    else if (!(~__clb_bitmap_word(bits, index, 0) & word))
        return;
    else if (bits.space == CLB_LOCAL)
        atomic_or((volatile __local clb_u32 *)bits.words + index, word);
    else
        atomic_or((volatile __global clb_u32 *)bits.words + index, word);
}

/* `word` has a bit for those of the next `bytes`, up to 32, that are written. */
__CLB_INLINE void __clb_set_written(__clb_bits bits, __clb_size skip, clb_u32 bytes, clb_u32 word)
{
    __clb_size offset = bits.offset + skip;
    clb_u32 shift = offset & 31;
    if (!bits.space)
        return;
    __clb_set_word(bits, offset >> 5, word << shift);
    if (shift + bytes > 32)
        __clb_set_word(bits, (offset >> 5) + 1, word >> (32 - shift));
}

__CLB_INLINE void __clb_set_range(__clb_bits bits, __clb_size first, __clb_size end)
{
    for (__clb_size at = first; at < end; at += 32) {
        clb_u32 bytes = __CLB_LEAST(end - at, 32);
        __clb_set_written(bits, at, bytes, __CLB_ONES(bytes));
    }
}

__CLB_INLINE void __clb_copy_range(__private __clb_state *state, __clb_bits to, __clb_bits from, __clb_size size)
{
    for (__clb_size at = 0; at < size; at += 32) {
        clb_u32 bytes = __CLB_LEAST(size - at, 32);
        __clb_set_written(to, at, bytes, ~__clb_unwritten(state, from, at, bytes) & __CLB_ONES(bytes));
    }
}

/* The functions from here on are those that the twin's code calls. */

/* Notes that the bytes from `first` up to `end`, counted from the cursor, are written. */
__CLB_INLINE void __clb_write_bytes(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, __clb_size first,
                                    __clb_size end)
{
    __clb_set_range(__clb_locate_write(state, cursor, space, first), first, end);
}

__CLB_NO_INLINE void __clb_write_apart(__private __clb_state *state, __CLB_CURSOR_PARAMETERS, clb_u32 space,
                                       __clb_size count, __clb_size stride, __clb_size bytes)
{
    __CLB_STAY_OUT_OF_LINE
    __clb_bits bits = __clb_locate_write(state, __clb_cursor_at(offset, bitmap, id), space, 0);
    for (__clb_size i = 0; i < count && bits.space; i++)
        __clb_set_range(bits, i * stride * bytes, (i * stride + 1) * bytes);
}

__CLB_INLINE void __clb_write_bytes_called(__private __clb_state *state, __clb_cursor cursor, clb_u32 space,
                                           __clb_size first, __clb_size end)
{
    __clb_write_apart(state, cursor.offset + first, cursor.bitmap, cursor.id, space, 1, 1, end - first);
}

/* For an asynchronous copy. Each work-item sets all the bits, since its wait need not be a barrier. */
__CLB_INLINE void __clb_write_elements(__private __clb_state *state, __clb_cursor cursor, clb_u32 space, __clb_size count,
                                       __clb_size stride, __clb_size bytes)
{
    __clb_write_apart(state, __CLB_CURSOR_PARTS(cursor), space, stride == 1 ? 1 : count, stride,
                      stride == 1 ? count * bytes : bytes);
}

/* The bytes of a struct are as written in its copy as in the original. */
__CLB_INLINE void __clb_copy_bytes(__private __clb_state *state, __clb_cursor to, clb_u32 to_space, __clb_cursor from,
                                   clb_u32 from_space, __clb_size size)
{
    __clb_copy_range(state, __clb_locate_write(state, to, to_space, 0), __clb_locate(state, from, from_space, 0), size);
}

__CLB_NO_INLINE void __clb_copy_apart(__private __clb_state *state, __CLB_CURSOR_PARAMETERS, clb_u32 space,
                                      __clb_size from_offset, __clb_size from_bitmap, clb_u32 from_id, clb_u32 from_space,
                                      __clb_size size)
{
    __CLB_STAY_OUT_OF_LINE
    __clb_copy_bytes(state, __clb_cursor_at(offset, bitmap, id), space, __clb_cursor_at(from_offset, from_bitmap, from_id),
                     from_space, size);
}

__CLB_INLINE void __clb_copy_bytes_called(__private __clb_state *state, __clb_cursor to, clb_u32 to_space,
                                          __clb_cursor from, clb_u32 from_space, __clb_size size)
{
    __clb_copy_apart(state, __CLB_CURSOR_PARTS(to), to_space, __CLB_CURSOR_PARTS(from), from_space, size);
}

/* How many words at the start of a local object's bitmap a work-item has seen full. */
typedef struct {
    clb_u32 id, words;
} __clb_scan;

/* In front of a loop that reads local memory: whether all of the object is written. Each call goes on from the last,
 * for two words a round, so that it never costs more than the checks that it may save. */
__CLB_INLINE int __clb_is_all_written(__private __clb_state *state, __clb_origin origin, __private __clb_scan *scan,
                                      clb_u32 rounds)
{
    struct __clb_shadow shadow = __clb_shadow_of(state, __CLB_SHADOWS_OF_4, origin.id);
    if (shadow.place != __CLB_IN_AREA)
        return 0;
    __local const clb_u32 *words = (__local const clb_u32 *)(state->area + shadow.offset);
    clb_u32 size = origin.size, at = scan->id == origin.id ? scan->words : 0, end = min(size / 32, at + 2 * rounds);
    _Pragma("unroll 1") while (at < end && words[at] == ~0u)
        at++;
    scan->id = origin.id;
    scan->words = at;
    return at == size / 32 && (size % 32 == 0 || !(~words[at] << (32 - size % 32)));
}

/* A pointer to a private object is going where its writes cannot be followed. */
__CLB_INLINE void __clb_take_as_written(__clb_origin origin)
{
    if (origin.bitmap)
        __builtin_memset((__private clb_u32 *)origin.bitmap, 0xff, (origin.size + 7) / 8);
}

#if __CLB_UNIT == 0
/* The library launches this to bring a buffer's bitmap up to date with a transfer. The transfer has rows of `width` bytes;
 * the other numbers say where they start, and how far apart rows and slices are. Without `from` it wrote all of them,
 * and otherwise it copied them. A work-item takes `each` bytes of a row. */
__kernel void __clb_note_transfer(volatile __global clb_u32 *to, clb_u64 to_start, clb_u64 to_row, clb_u64 to_slice,
                                  __global const clb_u32 *from, clb_u64 from_start, clb_u64 from_row, clb_u64 from_slice,
                                  clb_u64 width, clb_u64 rows, clb_u64 slices, clb_u64 each)
{
    clb_u64 pieces = (width + each - 1) / each;
    for (clb_u64 piece = get_global_id(0); piece < pieces * rows * slices; piece += get_global_size(0)) {
        clb_u64 column = piece % pieces * each, row = piece / pieces % rows, slice = piece / pieces / rows;
        __clb_bits target = {(size_t)to, to_start + slice * to_slice + row * to_row + column, CLB_GLOBAL, 0, 0};
        __clb_bits source = {(size_t)from, from_start + slice * from_slice + row * from_row + column,
                             from ? CLB_GLOBAL : 0, 0, 0};
        __clb_copy_range(0, target, source, __CLB_LEAST(width - column, each));
    }
}
#endif
