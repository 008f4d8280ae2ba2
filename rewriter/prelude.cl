/* The checks, as every twin has them after layout.h. The library defines __CLB_UNIT, __CLB_LOCAL_SINK,
 * __CLB_LOOKUP and __CLB_OPEN in front, because they depend on all the units of a linked program.
 * main.c adds __clb_size and __CLB_ALIASING.
 * It must pass clang 7, on which NVIDIA's compiler is built, and OpenCL C 1.1, which has no "static". */

#if __OPENCL_C_VERSION__ >= 120
#define __CLB_OWN static
#else
#define __CLB_OWN
#endif
#define __CLB_HOT __CLB_OWN __attribute__((always_inline))
#define __CLB_COLD __CLB_OWN __attribute__((noinline))

#define __CLB_QUIET 0xffffffffu
#define __CLB_KNOWN 24
#define __CLB_SITE(index) (__CLB_UNIT << CLB_UNIT_SHIFT | index)
#define __CLB_GROUP_SITE(index) (__clb_is_first_in_group() ? __CLB_SITE(index) : __CLB_QUIET)
#define __CLB_OBJECT_ID(space, index) (space << CLB_SPACE_SHIFT | __CLB_SITE(index))
#define __CLB_LEAST(a, b) ((a) < (b) ? (a) : (b))
#define __CLB_VALUE_TYPE(lvalue) __typeof__(((void)0, lvalue))

/* PoCL inlines each function that asks for the work-item, along with all its callers, so there the kernel asks
 * once. On a GPU that would cost every kernel ten registers, and with them a part of its occupancy. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define __CLB_KEEPS_ITEM 1
#define __CLB_ITEM_PARAMETERS , size_t item0, size_t item1, size_t item2
#define __CLB_ITEM_ARGUMENTS , state->item0, state->item1, state->item2
#define __CLB_ITEM(dimension) item##dimension
#else
#define __CLB_KEEPS_ITEM 0
#define __CLB_ITEM_PARAMETERS
#define __CLB_ITEM_ARGUMENTS
#define __CLB_ITEM(dimension) get_global_id(dimension)
#endif

/* An object begins lead bytes before base. Subtracting base from an address that was made from it folds
 * away, which leaves one comparison of the index. */
typedef struct {
    __clb_size base, lead, size;
    clb_u32 id;
} __clb_origin;

/* Of one work-item. It dissolves into registers unless a pointer loses its origin. */
typedef struct {
    __global struct clb_ledger *ledger;
    __global char *global_sink;
    __local char *local_sink;
    clb_u32 slots;
#if __CLB_KEEPS_ITEM
    size_t item0, item1, item2;
#endif
#if __CLB_LOOKUP
    clb_u32 is_open, has_strays, count;
    struct {
        __clb_size start, size;
        clb_u32 id;
    } known[__CLB_KNOWN];
#endif
} __clb_state;

__CLB_HOT __clb_origin __clb_object(__clb_size base, __clb_size lead, __clb_size size, clb_u32 id)
{
    __clb_origin origin = {base, lead, size, id};
    return origin;
}

#define __clb_none(id) __clb_object(0, 0, 0, id)
#define __CLB_VARIABLE(name, id) __clb_object((size_t)&name, 0, sizeof name, id)
#define __CLB_STRING(literal, origin, id)                              \
    (*({                                                               \
        __auto_type __clb_s = &literal;                                \
        origin = __clb_object((size_t)__clb_s, 0, sizeof literal, id); \
        __clb_s;                                                       \
    }))

/* Lists of known objects hold the addresses of one space. Only global addresses are generic ones as well. */
__CLB_HOT __clb_origin __clb_moved(__clb_origin origin, __clb_size base, clb_u32 from, clb_u32 to)
{
    if (origin.id <= CLB_NULL)
        return origin.id == CLB_STORED && from != CLB_GLOBAL && to != CLB_GLOBAL ? __clb_none(CLB_UNNAMED) : origin;
    clb_u32 id = (origin.id & ~(CLB_SPACE_MASK << CLB_SPACE_SHIFT)) | to << CLB_SPACE_SHIFT;
    return __clb_object(base, origin.lead, origin.size, id);
}

#define __CLB_CONVERT(origin, from_space, from, to_space, to) \
    __clb_moved(origin, (size_t)(to_space char *)(from_space char *)(origin).base, from, to)

__CLB_HOT void __clb_begin(__private __clb_state *state, __global char *slab, clb_u32 ledger, clb_u32 slots,
                           __local char *local_sink)
{
    state->ledger = (__global struct clb_ledger *)(slab + ledger);
    state->global_sink = slab;
    state->local_sink = local_sink;
    state->slots = slots;
#if __CLB_KEEPS_ITEM
    state->item0 = get_global_id(0);
    state->item1 = get_global_id(1);
    state->item2 = get_global_id(2);
#endif
#if __CLB_LOOKUP
    state->is_open = __CLB_OPEN;
    state->has_strays = state->count = 0;
#endif
}

#define __CLB_ENTER(local_sink)                              \
    __clb_state __clb_storage;                               \
    __private __clb_state *const __clb = &__clb_storage;     \
    __clb_begin(__clb, __clb_slab, __clb_ledger, __clb_slots, local_sink);
#if __CLB_LOCAL_SINK
#define __CLB_ENTER_WITH_LOCAL                                                   \
    __local char __clb_local_sink[__CLB_LOCAL_SINK] __attribute__((aligned(16))); \
    __CLB_ENTER(__clb_local_sink)
#else
#define __CLB_ENTER_WITH_LOCAL __CLB_ENTER(0)
#endif

__CLB_HOT void __clb_add_known(__private __clb_state *state, __clb_origin origin)
{
#if __CLB_LOOKUP
    if (state->count == __CLB_KNOWN) {
        state->is_open = 1;
        return;
    }
    state->known[state->count].start = origin.base - origin.lead;
    state->known[state->count].size = origin.size;
    state->known[state->count++].id = origin.id;
#endif
}

__CLB_HOT __clb_origin __clb_argument(__private __clb_state *state, __clb_size base, __clb_size lead,
                                      __clb_size size, clb_u32 id)
{
    __clb_add_known(state, __clb_object(base, lead, size, id));
    return __clb_object(base, lead, size, id);
}

/* A pointer with this origin is being stored in memory. */
__CLB_HOT void __clb_remember(__private __clb_state *state, __clb_size pointer, __clb_origin origin)
{
#if __CLB_LOOKUP
    state->has_strays |= pointer - origin.base + origin.lead >= origin.size && (pointer || origin.id > CLB_NULL);
    state->is_open |= origin.id == CLB_FOREIGN || origin.id == CLB_UNNAMED;
    if (origin.id <= CLB_NULL)
        return;
    for (clb_u32 i = 0; i < state->count; i++)
        if (state->known[i].id == origin.id && state->known[i].start == origin.base - origin.lead)
            return;
    __clb_add_known(state, origin);
#endif
}

__CLB_HOT int __clb_is_first_in_group(void)
{
    return (get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0;
}

/* Its registers count against the kernel, so the record is filled after the search, a field at a time. */
__CLB_COLD void __clb_record(__global struct clb_ledger *ledger, clb_u32 slots, clb_u32 site, clb_u32 object,
                             clb_u32 misalignment, __clb_size offset, __clb_size extent,
                             __clb_size bytes __CLB_ITEM_PARAMETERS)
{
    if (site == __CLB_QUIET)
        return;
    int is_inside = bytes <= extent && offset <= extent - bytes;
    clb_u32 key = (site + 1) | (is_inside ? CLB_MISALIGNED : 0), tries = 0, holder;
    volatile __global struct clb_record *record;
    do {
        record = (__global struct clb_record *)(ledger + 1) + ((key - 1 + tries) & (slots - 1));
        holder = atomic_cmpxchg(&record->key, 0u, key);
    } while (holder != 0 && holder != key && ++tries < slots);
    atomic_inc(tries < slots ? &record->count : &ledger->lost);
    if (holder != 0)
        return;
    record->object = object;
    record->misalignment = misalignment;
    record->offset = (ptrdiff_t)offset;
    record->extent = extent;
    record->bytes = bytes;
    record->work_item[0] = __CLB_ITEM(0);
    record->work_item[1] = __CLB_ITEM(1);
    record->work_item[2] = __CLB_ITEM(2);
}

/* Written so that all but the last comparison is the same for every access of one size to one object.
 * A plain "size < bytes ? 0 : ..." would be split off into a second branch at each access. */
__CLB_HOT int __clb_is_inside(__clb_size address, __clb_origin origin, __clb_size skip, __clb_size bytes,
                              __clb_size alignment)
{
    __clb_size distance = address - origin.base;
    __clb_size limit = origin.size - __CLB_LEAST(origin.size, bytes - 1);
    return (((origin.base ^ -distance) & (alignment - 1)) == 0) & (distance + origin.lead + skip < limit);
}

#if __CLB_LOOKUP
__CLB_HOT __global const struct clb_allocation *__clb_svm_list(__private const __clb_state *state)
{
    return (__global const struct clb_allocation *)((__global const struct clb_record *)(state->ledger + 1) + state->slots);
}

/* A pointer has been read from memory. If every stored pointer was inside its object, its value tells which. */
__CLB_COLD __clb_origin __clb_resolve(__private const __clb_state *state, __clb_size pointer, clb_u32 space)
{
    __clb_origin found = __clb_none(CLB_STORED);
    for (clb_u32 i = 0; i < state->count && !state->is_open && !state->has_strays; i++) {
        __clb_size lead = pointer - state->known[i].start;
        if (state->known[i].id >> CLB_SPACE_SHIFT != space || lead >= state->known[i].size)
            continue;
        if (found.id != CLB_STORED)
            return __clb_none(CLB_STORED);
        found = __clb_object(pointer, lead, state->known[i].size, state->known[i].id);
    }
    return found;
}

__CLB_HOT __clb_size __clb_gap(__clb_size address, __clb_size bytes, __clb_origin object)
{
    if (address < object.base)
        return object.base - address;
    __clb_size offset = address - object.base;
    return bytes <= object.size && offset <= object.size - bytes ? 0 : add_sat(offset, bytes) - object.size;
}

/* The known object or SVM allocation that holds the bytes, or else the nearest. NULL counts as an object. */
__CLB_COLD __clb_origin __clb_nearest(__private const __clb_state *state, __clb_size address, __clb_size bytes,
                                      clb_u32 space)
{
    int may_be_global = space == CLB_GLOBAL || space == CLB_GENERIC;
    __clb_origin best = __clb_none(CLB_NULL);
    __clb_size best_gap = space == CLB_LOCAL || space == CLB_PRIVATE ? (__clb_size)-1 : address + 1;
    for (clb_u32 i = 0; i < state->count; i++) {
        __clb_origin object = __clb_object(state->known[i].start, 0, state->known[i].size, state->known[i].id);
        clb_u32 its_space = object.id >> CLB_SPACE_SHIFT;
        int is_candidate = its_space == space || (may_be_global && (its_space == CLB_GLOBAL || its_space == CLB_GENERIC));
        if (is_candidate && __clb_gap(address, bytes, object) < best_gap)
            best_gap = __clb_gap(address, bytes, best = object);
    }
    if (best_gap == 0 || space == CLB_LOCAL || space == CLB_PRIVATE)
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
        if (__clb_gap(address, bytes, object) < best_gap)
            best_gap = __clb_gap(address, bytes, best = object);
    }
    return best;
}
#endif

/* Gives a pointer that has lost its origin one to be judged against: CLB_UNNAMED if it may rightly point
 * outside all that is known. A global pointer in a context with SVM may not. */
__CLB_HOT __clb_origin __clb_recover(__private __clb_state *state, clb_u32 id, __clb_size address, __clb_size bytes,
                                     clb_u32 space)
{
#if __CLB_LOOKUP
    __clb_origin found = __clb_nearest(state, address, bytes, space);
    int is_closed = (!state->is_open && id == CLB_STORED) || (space == CLB_GLOBAL && (__clb_svm_list(state)->size || address < 4096));
    if (is_closed || __clb_gap(address, bytes, found) == 0)
        return __clb_object(found.base, 0, found.size, found.id | CLB_NEAREST);
#endif
    return __clb_none(CLB_UNNAMED);
}

__CLB_HOT int __clb_allow(__private __clb_state *state, clb_u32 site, __clb_size address, __clb_origin origin,
                          clb_u32 space, __clb_size skip, __clb_size bytes, __clb_size alignment)
{
    if (__builtin_expect(__clb_is_inside(address, origin, skip, bytes, alignment), 1))
        return 1;
    if (origin.id < CLB_UNNAMED) {
        origin = __clb_recover(state, origin.id, address + skip, bytes, space);
        if (__clb_is_inside(address, origin, skip, bytes, alignment))
            return 1;
    }
    if (origin.id == CLB_UNNAMED) {
        if (site != __CLB_QUIET)
            state->ledger->unjudged = site + 1;
        return 1;
    }
    /* In two parts, which both fold to zero for a plain subscript: then the address need not be kept. */
    __clb_size distance = address - origin.base, low = alignment - 1;
    clb_u32 misalignment = ((origin.base & low) + (distance & low)) & low;
    __clb_record(state->ledger, state->slots, site, origin.id, misalignment, distance + origin.lead + skip,
                 origin.size, bytes __CLB_ITEM_ARGUMENTS);
    return 0;
}

/* Taking an address forgets that a field is packed or a type may alias, so the typedef says it again. */
#define __CLB_POINT(address, alignment)                                                        \
    __auto_type __clb_q = address;                                                             \
    typedef __typeof__(*__clb_q) __CLB_ALIASING                                                \
        __attribute__((aligned(__CLB_LEAST(alignment, __alignof__(*__clb_q))))) __clb_pointee; \
    __clb_pointee *__clb_p = __clb_q;
/* A type may be smaller for the driver than for libclang, as where local pointers have 32 bits. */
#define __CLB_ALLOW(site, origin, space, skip, bytes, alignment)                  \
    __clb_allow(__clb, __CLB_SITE(site), (size_t)__clb_p, origin, space, skip,    \
                __CLB_LEAST(bytes, sizeof *__clb_q), __CLB_LEAST(alignment, __alignof__(*__clb_q)))

#define __CLB_READ(address, site, origin, space, skip, bytes, alignment) \
    ({                                                                   \
        __CLB_POINT(address, alignment)                                  \
        __CLB_VALUE_TYPE(*__clb_q) __clb_r = 0;                          \
        if (__CLB_ALLOW(site, origin, space, skip, bytes, alignment))    \
            __clb_r = *__clb_p;                                          \
        __clb_r;                                                         \
    })

/* A struct with a const member cannot be assigned. */
#define __CLB_READ_STRUCT(address, site, origin, space, skip, bytes, alignment)    \
    ({                                                                             \
        __CLB_POINT(address, alignment)                                            \
        __CLB_ALLOW(site, origin, space, skip, bytes, alignment) ? *__clb_p : ({   \
            __CLB_VALUE_TYPE(*__clb_q) __clb_zero = {};                            \
            __clb_zero;                                                            \
        });                                                                        \
    })

/* If NVIDIA's compiler sees that nothing reads the sink, it may drop a store that could also go elsewhere. */
#define __CLB_PRIVATE_SINK                                  \
    ({                                                      \
        __private char *volatile __clb_hidden = __clb_sink; \
        __clb_hidden;                                       \
    })

#define __CLB_WRITE(address, site, origin, space, skip, bytes, alignment, sink) \
    (*({                                                                        \
        __CLB_POINT(address, alignment)                                         \
        if (!__CLB_ALLOW(site, origin, space, skip, bytes, alignment))          \
            __clb_p = (__clb_pointee *)sink;                                    \
        __clb_p;                                                                \
    }))

/* PoCL 3 moves 8 or 16 halves with aligned instructions. The optimizer may hide that in the original and not
 * in the twin, so there they pass through a vector. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define __CLB_LOAD_HALVES(function, count, space, offset, pointer)                      \
    ({                                                                                  \
        ushort##count __clb_bits = vload##count(offset, (const space ushort *)pointer); \
        function(0, (const __private half *)&__clb_bits);                               \
    })
#define __CLB_STORE_HALVES(function, count, space, value, offset, pointer) \
    ({                                                                     \
        ushort##count __clb_bits;                                          \
        function(value, 0, (__private half *)&__clb_bits);                 \
        vstore##count(__clb_bits, offset, (space ushort *)pointer);        \
    })
#else
#define __CLB_LOAD_HALVES(function, count, space, offset, pointer) function(offset, pointer)
#define __CLB_STORE_HALVES(function, count, space, value, offset, pointer) function(value, offset, pointer)
#endif

#define __CLB_COMPONENT(space, vector, index)                          \
    ({                                                                 \
        __auto_type __clb_w = &vector;                                 \
        (space __CLB_VALUE_TYPE((*__clb_w).s0) *)__clb_w + index;      \
    })

/* The bytes from the first element of a copy to the end of its last. */
__CLB_HOT __clb_size __clb_span(__clb_size count, __clb_size stride, __clb_size element)
{
    return mad_sat(mad_sat(count - 1, stride, (__clb_size)1), element, (__clb_size)0);
}

/* For loop.c: the counter's range, and whether it is one in which nothing wraps around. */
#define __CLB_COUNT(counter, limit, step, known_step)                               \
    typedef __CLB_VALUE_TYPE(counter) __clb_counter;                                \
    const long __clb_first = counter, __clb_limit = limit;                          \
    const long __clb_last = __clb_limit - (__clb_limit - __clb_first) % known_step; \
    ((0 <= __clb_first) & (__clb_first <= __clb_limit) & (__clb_limit < 1 << 30) & (0 < step) & (step < 1 << 30))

#define __CLB_ADDRESS_AT(count, address)          \
    ({                                            \
        const __clb_counter __clb_k = count;      \
        (size_t) address;                         \
    })

/* An index that wraps around on the way shows as steps that do not add up. */
__CLB_HOT int __clb_all_inside(__clb_size first, __clb_size second, __clb_size last, __clb_size steps,
                               __clb_origin origin, __clb_size skip, __clb_size bytes, __clb_size alignment)
{
    __clb_size step = second - first;
    return __clb_is_inside(first, origin, skip, bytes, alignment) & __clb_is_inside(last, origin, skip, bytes, alignment) &
           (last - first == steps * step) & ((step & (alignment - 1)) == 0);
}

#define __CLB_ALL_INSIDE(address, origin, skip, bytes, alignment)                                           \
    __clb_all_inside(__CLB_ADDRESS_AT(__clb_first, address), __CLB_ADDRESS_AT(__clb_first + 1, address),    \
                     __CLB_ADDRESS_AT(__clb_last, address), __clb_last - __clb_first, origin, skip, bytes,  \
                     alignment)
