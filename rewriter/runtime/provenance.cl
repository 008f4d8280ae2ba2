/* Origins: which object each pointer came from. An address alone would not do, since an overrun often lands in
 * another object. emit/provenance.c writes the code that moves origins along with their pointers:
 *
 *     p = a + 4;      (p = a + 4, p_origin = a_origin, p);
 *     s.field = p;    s.field = ({ v = p; __clb_remember(__clb, v, p_origin); v; });
 *     p = s.field;    (p = ({ v = s.field; t = __clb_resolve(__clb, v, SPACE); v; }), p_origin = t, p);
 *
 * Memory has no place for an origin, so the last two go through the work-item's list of known objects. A program
 * that needs neither has __CLB_LOOKUP 0, and no list. An origin with no object has one of the ids CLB_STORED to
 * CLB_NULL, and size 0. */

/* An object begins lead bytes before base. Subtracting base from an address that was made from it folds
 * away, which leaves one comparison of the index. */
typedef struct {
    __clb_size base, lead, size;
    clb_u32 id;
    clb_u32 traits; /* enum clb_trait */
#ifdef __CLB_SHADOWS_OF_4
    __clb_size bitmap; /* of a private variable, or 0; see bitmaps.cl */
#endif
} __clb_origin;

__CLB_INLINE __clb_origin __clb_object_with(__clb_size base, __clb_size lead, __clb_size size, clb_u32 id, clb_u32 traits)
{
    __clb_origin origin = {base, lead, size, id, traits};
    return origin;
}

#define __clb_object(base, lead, size, id) __clb_object_with(base, lead, size, id, 0)
#define __clb_none(id) __clb_object(0, 0, 0, id)
#define __CLB_VARIABLE(name, id, traits) __clb_object_with((size_t)&name, 0, sizeof name, id, traits)
/* What the host says of a kernel's argument. */
#define __CLB_TRAITS(word, place) ((clb_u32)(__clb_traits##word >> CLB_TRAIT_BITS * place) & ((1 << CLB_TRAIT_BITS) - 1))
/* Moves a local argument up to the alignment that the twin gives all local arrays. It may be const. */
#define __CLB_ALIGN_LOCAL(name) \
    *(__private __CLB_VALUE_TYPE(name) *)&name = (__CLB_VALUE_TYPE(name))((__local char *)name + (-(size_t)name & (CLB_LOCAL_PADDING - 1)));
/* Two copies of a literal may have two addresses, so the origin is set from the copy that is used. */
#define __CLB_STRING(literal, origin, id)                              \
    (*({                                                               \
        __auto_type __clb_s = &literal;                                \
        origin = __clb_object((size_t)__clb_s, 0, sizeof literal, id); \
        __clb_s;                                                       \
    }))

/* Lists of known objects hold the addresses of one space. Only global addresses are generic ones as well. */
__CLB_INLINE __clb_origin __clb_moved(__clb_origin origin, __clb_size base, clb_u32 from, clb_u32 to)
{
    if (origin.id <= CLB_NULL)
        return origin.id == CLB_STORED && from != CLB_GLOBAL && to != CLB_GLOBAL ? __clb_none(CLB_UNNAMED) : origin;
    origin.id = (origin.id & ~(CLB_SPACE_MASK << CLB_SPACE_SHIFT)) | to << CLB_SPACE_SHIFT;
    origin.base = base;
    return origin;
}

/* The origin of a pointer that is cast to another address space. */
#define __CLB_CONVERT(origin, from_space, from, to_space, to) \
    __clb_moved(origin, (size_t)(to_space char *)(from_space char *)(origin).base, from, to)

/* Once the list is full, an address outside all that it holds proves nothing. */
__CLB_INLINE void __clb_add_known(__private __clb_state *state, __clb_origin origin)
{
#if __CLB_LOOKUP
    if (state->count == CLB_MOST_KNOWN) {
        state->has_unknown = 1;
        return;
    }
    state->known[state->count].start = origin.base - origin.lead;
    state->known[state->count].size = origin.size;
    state->known[state->count].traits = origin.traits;
    state->known[state->count++].id = origin.id;
#endif
}

__CLB_INLINE __clb_origin __clb_argument(__private __clb_state *state, __clb_size base, __clb_size lead,
                                      __clb_size size, clb_u32 id, clb_u32 traits)
{
    __clb_add_known(state, __clb_object_with(base, lead, size, id, traits));
    return __clb_object_with(base, lead, size, id, traits);
}

/* A pointer with this origin is being stored in memory. */
__CLB_INLINE void __clb_remember(__private __clb_state *state, __clb_size pointer, __clb_origin origin)
{
#if __CLB_LOOKUP
    state->has_escaped |= pointer - origin.base + origin.lead >= origin.size && (pointer || origin.id > CLB_NULL);
    state->has_unknown |= origin.id == CLB_FOREIGN || origin.id == CLB_UNNAMED;
    if (origin.id <= CLB_NULL)
        return;
    for (clb_u32 i = 0; i < state->count; i++)
        if (state->known[i].id == origin.id && state->known[i].start == origin.base - origin.lead)
            return;
    __clb_add_known(state, origin);
#endif
}

/* A pointer that was made from another and from integers keeps that one's origin while it is inside the object.
 * Otherwise it is judged by its value. */
#define __CLB_BY_VALUE(pointer, likely, origin)                               \
    ({                                                                        \
        __auto_type __clb_v = pointer;                                        \
        origin = likely;                                                      \
        if ((size_t)__clb_v - origin.base + origin.lead >= origin.size) {     \
            __clb_remember(__clb, origin.base - origin.lead, origin);         \
            origin = __clb_none(origin.id > CLB_NULL ? CLB_STORED : CLB_FOREIGN); \
        }                                                                     \
        __clb_v;                                                              \
    })

#if __CLB_LOOKUP
/* The host puts it behind the records. The size of the first entry is the number of those that follow. */
__CLB_INLINE __global const struct clb_allocation *__clb_svm_list(__private const __clb_state *state)
{
    return (__global const struct clb_allocation *)((__global const struct clb_record *)(state->results + 1) + state->slots);
}

/* A pointer has been read from memory. If every stored pointer was inside its object, its value tells which. */
__CLB_NO_INLINE __clb_origin __clb_resolve(__private const __clb_state *state, __clb_size pointer, clb_u32 space)
{
    __clb_origin found = __clb_none(CLB_STORED);
    for (clb_u32 i = 0; i < state->count && !state->has_unknown && !state->has_escaped; i++) {
        __clb_size lead = pointer - state->known[i].start;
        if (state->known[i].id >> CLB_SPACE_SHIFT != space || lead >= state->known[i].size)
            continue;
        if (found.id != CLB_STORED)
            return __clb_none(CLB_STORED);
        found = __clb_object_with(pointer, lead, state->known[i].size, state->known[i].id, state->known[i].traits);
    }
    return found;
}

/* How far the bytes lie outside the object; 0 if they are inside. */
__CLB_INLINE __clb_size __clb_distance(__clb_size address, __clb_size bytes, __clb_origin object)
{
    if (address < object.base)
        return object.base - address;
    __clb_size offset = address - object.base;
    return bytes <= object.size && offset <= object.size - bytes ? 0 : add_sat(offset, bytes) - object.size;
}

/* The known object or SVM allocation that holds the bytes, or else the nearest. NULL counts as an object. */
__CLB_NO_INLINE __clb_origin __clb_nearest(__private const __clb_state *state, __clb_size address, __clb_size bytes,
                                      clb_u32 space)
{
    int may_be_global = space == CLB_GLOBAL || space == CLB_GENERIC;
    __clb_origin best = __clb_none(CLB_NULL);
    __clb_size least = space == CLB_LOCAL || space == CLB_PRIVATE ? (__clb_size)-1 : address + 1;
    for (clb_u32 i = 0; i < state->count; i++) {
        __clb_origin object =
            __clb_object_with(state->known[i].start, 0, state->known[i].size, state->known[i].id, state->known[i].traits);
        clb_u32 its_space = object.id >> CLB_SPACE_SHIFT;
        int is_candidate = its_space == space || (may_be_global && (its_space == CLB_GLOBAL || its_space == CLB_GENERIC));
        /* Arguments can overlap. The pointer may be from either, so only what both forbid counts. */
        if (is_candidate && __clb_distance(address, bytes, object) == 0 && least == 0)
            best.traits &= object.traits;
        if (is_candidate && __clb_distance(address, bytes, object) < least)
            least = __clb_distance(address, bytes, best = object);
    }
    if (least == 0 || space == CLB_LOCAL || space == CLB_PRIVATE)
        return best;

    __global const struct clb_allocation *allocations = __clb_svm_list(state) + 1;
    clb_u32 count = __clb_svm_list(state)->size, low = 0, high = count;
    while (high - low > 1) {
        clb_u32 middle = (low + high) / 2;
        if (allocations[middle].base <= address)
            low = middle;
        else
            high = middle;
    }
    for (clb_u32 i = low; i < count && i < low + 2; i++) {
        __clb_origin object = __clb_object(allocations[i].base, 0, allocations[i].size, CLB_SVM << CLB_SPACE_SHIFT | i);
        if (__clb_distance(address, bytes, object) < least)
            least = __clb_distance(address, bytes, best = object);
    }
    return best;
}
#endif

/* Gives a pointer that has lost its origin one to be judged against: CLB_UNNAMED if it may rightly point
 * outside all that is known. A global pointer in a context with SVM may not. */
__CLB_INLINE __clb_origin __clb_recover(__private __clb_state *state, clb_u32 id, __clb_size address, __clb_size bytes,
                                     clb_u32 space)
{
#if __CLB_LOOKUP
    __clb_origin found = __clb_nearest(state, address, bytes, space);
    int knows_all = (!state->has_unknown && id == CLB_STORED) || (space == CLB_GLOBAL && (__clb_svm_list(state)->size || address < 4096));
    if (knows_all || __clb_distance(address, bytes, found) == 0)
        return __clb_object_with(found.base, 0, found.size, found.id | CLB_NEAREST, found.traits);
#endif
    return __clb_none(CLB_UNNAMED);
}
