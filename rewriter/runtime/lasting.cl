/* Pointers in program-scope variables; see emit/lasting.h. `holder` is the origin of the memory that a pointer is
 * stored in or read from. The object behind a holder's in the table stands for whatever its pointers lead to. */

/* emit/lasting.c defines it at the end of the twin, where every variable has been declared. */
__CLB_NO_INLINE __clb_origin __clb_initial_origin(__clb_size pointer);

/* One step of that function. Two objects that can both be meant leave it open. */
__CLB_INLINE __clb_origin __clb_either(__clb_origin found, __clb_origin object)
{
    return found.id == CLB_STORED || (found.base == object.base && found.size == object.size) ? object : __clb_none(CLB_FOREIGN);
}

#define __CLB_INITIAL(value, object, id, traits) \
    if (__clb_pointer == (size_t)value)          \
        __clb_found = __clb_either(__clb_found, __CLB_VARIABLE(object, id, traits));

#if __CLB_STORES_LASTING
/* A hash table whose key is the holder and the pointer's value. A later pointer replaces an earlier one. Work-items
 * take no lock, so the seal shows whether an entry is whole, and whose it is. */
static volatile __global struct __clb_kept {
    clb_u64 start, end, seal;
} __clb_kept[256];

__CLB_INLINE clb_u64 __clb_stir(clb_u64 hash, clb_u64 word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15ul;
    return hash ^ hash >> 32;
}

#define __CLB_KEPT_KEY(holder_id, pointer) __clb_stir(__clb_stir(1, holder_id & CLB_SITE_MASK), pointer)
#define __CLB_KEPT_SEAL(key, start, end) __clb_stir(__clb_stir(key, start), end)

/* A variable with several pointers may have one value twice, from two objects that touch. Both then count. */
__CLB_NO_INLINE void __clb_keep_range(clb_u32 holder_id, int holds_several, __clb_size pointer, clb_u64 start, clb_u64 end)
{
    clb_u64 key = __CLB_KEPT_KEY(holder_id, pointer);
    volatile __global struct __clb_kept *entry = &__clb_kept[key % 256];
    clb_u64 old_start = entry->start, old_end = entry->end;
    if (holds_several && entry->seal == __CLB_KEPT_SEAL(key, old_start, old_end)) {
        start = __CLB_LEAST(start, old_start);
        end = end > old_end ? end : old_end;
    }
    entry->start = start;
    entry->end = end;
    entry->seal = __CLB_KEPT_SEAL(key, start, end);
}

/* A pointer has been stored. One with no object is kept with all of memory. */
__CLB_INLINE void __clb_keep(__clb_origin holder, __clb_size pointer, __clb_origin origin)
{
    clb_u64 start = origin.base - origin.lead;
    if (holder.traits & CLB_HOLDS_POINTERS && pointer)
        __clb_keep_range(holder.id, holder.size > sizeof pointer, pointer, origin.id > CLB_NULL ? start : 0,
                         origin.id > CLB_NULL ? start + origin.size : ~0ul);
}
#endif

/* A pointer has been read. An object of this launch gets its own name and traits back. */
__CLB_NO_INLINE __clb_origin __clb_recall_from(__private const __clb_state *state, clb_u32 holder_id, __clb_size pointer,
                                               clb_u32 space)
{
    __clb_origin found = __clb_initial_origin(pointer);
#if __CLB_STORES_LASTING
    clb_u64 key = __CLB_KEPT_KEY(holder_id, pointer);
    volatile __global struct __clb_kept *entry = &__clb_kept[key % 256];
    clb_u64 start = entry->start, end = entry->end;
    if (entry->seal == __CLB_KEPT_SEAL(key, start, end)) {
        if (end == ~0ul)
            return __clb_none(CLB_STORED);
        if (found.id <= CLB_NULL || found.base != start || found.size != end - start)
            found = __clb_object(start, 0, end - start, holder_id + 1);
    }
#endif
    if (found.id <= CLB_NULL)
        return __clb_none(CLB_STORED);
#if __CLB_LOOKUP
    for (clb_u32 i = 0; i < state->count; i++)
        if (state->known[i].start == found.base && state->known[i].size == found.size)
            found = __clb_object_with(found.base, 0, found.size, state->known[i].id, state->known[i].traits);
#endif
    found.id = (found.id & CLB_SITE_MASK) | space << CLB_SPACE_SHIFT;
    return found;
}

#define __CLB_RECALL(holder, pointer, space)                                                 \
    ((holder).traits & CLB_HOLDS_POINTERS ? __clb_recall_from(__clb, (holder).id, pointer, space) \
                                          : __clb_resolve(__clb, pointer, space))
