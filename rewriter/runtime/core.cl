/* The start of the device runtime: the OpenCL C at the head of every twin, after device_abi.h. This file has the
 * state of a work-item, and the way to record a fault. provenance.cl follows pointers, access.cl puts checks
 * around accesses, and then comes a file for each pass. `clblame-rewriter --twin FILE` prints the whole.
 *
 * This kernel
 *
 *     kernel void clear(global int *a, int i) { a[i] = 0; }
 *
 * has this twin, with longer names for some variables:
 *
 *     kernel void clear(global int *a, int i,
 *                       global char *__clb_pool, global char *__clb_mirror,               (1)
 *                       uint __clb_results, uint __clb_slots,
 *                       ulong a_size, ulong a_lead, ulong __clb_traits0)                  (2)
 *     {
 *         __CLB_ENTER(0)                                                                  (3)
 *         __clb_origin a_origin = __clb_argument(__clb, (size_t)a, a_lead, a_size, ...);  (4)
 *         __CLB_WRITE(&a[i], 4, __CLB_ALLOW(0, SITE, a_origin, ...), __clb->global_sink) = 0;  (5)
 *     }
 *
 * 1. Where to record faults. The library passes these hidden arguments, and reads the records afterwards.
 * 2. The extent and the flags of each pointer argument, which a device cannot find out by itself.
 * 3. Declares __clb, the work-item's state. Each function of the program gets it as a hidden argument.
 * 4. Each pointer variable has an origin beside it: the object that it points into.
 * 5. Takes the address once and runs the check. If that fails, the write goes to the sink, a spare place in the
 *    same address space. Sites and objects are numbers, which the library turns back into lines and names.
 *
 * Much is done with macros, because C has no templates and the types and address spaces differ from one access
 * to the next. Everything must pass clang 7, on which NVIDIA's compiler is built, and OpenCL C 1.1.
 *
 * The library defines these in front, because they depend on all the sources of a linked program:
 *     __CLB_UNIT             the position of this source among them
 *     __CLB_LOCAL_SINK       the bytes of the sink in local memory
 *     __CLB_LOOKUP           whether some pointer is read from memory, or made from an integer
 *     __CLB_UNKNOWN_OBJECTS  whether such a pointer may lead to an object that the work-item has not seen
 *     __CLB_CHECK_FLAGS      whether the flags and maps of buffers are checked
 *     __CLB_MAY_OVERLAP      whether races between arguments that share memory are looked for
 * emit/twin.c adds __clb_size, an integer as wide as an address, __CLB_ALIASING, and __CLB_PASS_STATE, which has the
 * passes' members of the state. */

/* OpenCL C 1.1 has no "static". */
#if __OPENCL_C_VERSION__ >= 120
#define __CLB_STATIC static
#else
#define __CLB_STATIC
#endif
/* Tests are inlined, so that the compiler can fold their constants. What is rare or long is kept out of line. */
#define __CLB_INLINE __CLB_STATIC __attribute__((always_inline))
#define __CLB_NO_INLINE __CLB_STATIC __attribute__((noinline)) __CLB_KEEP_PARAMETERS
/* If all calls of a static function pass the address of one local variable, the optimizer moves that into the
 * function. PoCL cannot compile it there, so such a function must seem to have other callers. The attribute is only
 * for functions that never ask for the work-item: it keeps a copy, which would not load. The program's own functions
 * get a second caller, which is external, and which PoCL drops later. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define __CLB_NEEDS_OTHER_CALLERS 1
#define __CLB_KEEP_PARAMETERS __attribute__((used))
#else
#define __CLB_NEEDS_OTHER_CALLERS 0
#define __CLB_KEEP_PARAMETERS
#endif
/* A name for an external function, which no other source of a linked program has. */
#define __CLB_JOINED_NAME(name, unit) name##_##unit
#define __CLB_NAME_IN(name, unit) __CLB_JOINED_NAME(name, unit)
#define __CLB_EXTERNAL(name) __CLB_NAME_IN(name, __CLB_UNIT)

/* `function` for a site of each enum site_inlining: the inlined one, or its namesake that ends in _called. */
#define __CLB_INLINING_0(function) function
#define __CLB_INLINING_2(function) function##_called
#if defined(cl_intel_vec_len_hint) || (defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__)))
#define __CLB_IS_CPU 1
#define __CLB_INLINING_1(function) function##_called
#else
#define __CLB_IS_CPU 0
#define __CLB_INLINING_1(function) function
#endif

/* For a kernel whose checks are calls. Intel's CPU runtime would repeat each of them for 16 lanes. */
#ifdef cl_intel_vec_len_hint
#define __CLB_NOT_VECTORIZED __attribute__((intel_vec_len_hint(1)))
#else
#define __CLB_NOT_VECTORIZED
#endif

/* Its vectorizer is also slow over the list of known objects, and has crashed on it. */
#if __CLB_LOOKUP
#define __CLB_USUAL_WIDTH __CLB_NOT_VECTORIZED
#else
#define __CLB_USUAL_WIDTH
#endif

/* See emit/parts.h. Compilers for GPUs fuse multiplications and additions across statements, so there the
 * function is put together again. */
#if __CLB_IS_CPU && __CLB_NEEDS_OTHER_CALLERS
#define __CLB_PART __attribute__((noinline))
#elif __CLB_IS_CPU
#define __CLB_PART __CLB_NO_INLINE
#else
#define __CLB_PART __CLB_INLINE
#endif
/* Intel's CPU runtime can take a part's parameter for the only way to its variable, though a checked pointer leads
 * there too, through an integer. */
#if __CLB_IS_CPU
#define __CLB_MAY_ALIAS(pointer) { volatile size_t __clb_address = (size_t)pointer; pointer = (__typeof__(pointer))__clb_address; }
#else
#define __CLB_MAY_ALIAS(pointer)
#endif
/* PoCL 7 inlines a function that has only one call, so a second is added that never runs. */
#if __CLB_IS_CPU && defined(POCL_DEVICE_ADDRESS_BITS)
#define __CLB_CALL_PART(call) if (!__clb->slots) call; call;
#else
#define __CLB_CALL_PART(call) call;
#endif

/* emit/joins.h has the reason. PoCL's devices that take SPIR-V do not compile barriers in that way. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__) && !defined(__SPIRV__)
#define __CLB_HAS_JOINS 1
#define __CLB_JOIN __asm__ volatile("");
#else
#define __CLB_HAS_JOINS 0
#define __CLB_JOIN
#endif

/* PoCL 7 ignores noinline. This makes a function look too long to inline, and takes no time to run. */
#define __CLB_FIVE_TIMES(statement) statement statement statement statement statement
#define __CLB_STAY_OUT_OF_LINE __CLB_FIVE_TIMES(__CLB_FIVE_TIMES(__CLB_FIVE_TIMES(__CLB_JOIN __CLB_JOIN __CLB_JOIN)))

/* A fault at this site is not recorded. */
#define __CLB_NO_SITE 0xffffffffu
#define __CLB_SITE(index) (__CLB_UNIT << CLB_UNIT_SHIFT | index)
/* A whole group makes an asynchronous copy together, so only its first work-item reports a bad one. */
#define __CLB_GROUP_SITE(index) (__clb_is_first_in_group() ? __CLB_SITE(index) : __CLB_NO_SITE)
#define __CLB_OBJECT_ID(space, index) (space << CLB_SPACE_SHIFT | __CLB_SITE(index))
#define __CLB_LEAST(a, b) ((a) < (b) ? (a) : (b))
/* The comma drops the address space and other qualifiers, so that a private variable can have the type. */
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

/* Of one work-item. It dissolves into registers unless a pointer loses its origin. */
typedef struct {
    __global struct clb_results *results, *mirror;
    __global char *global_sink;
    __local char *local_sink;
    clb_u32 slots, footprints;
#if __CLB_KEEPS_ITEM
    size_t item0, item1, item2;
#endif
#if __CLB_LOOKUP
    clb_u32 has_unknown; /* a pointer in memory may lead to an object that is not in the list */
    clb_u32 has_escaped; /* a pointer was outside its object when it was stored */
    clb_u32 count;
    struct {
        __clb_size start, size;
        clb_u32 id, traits;
    } known[CLB_MOST_KNOWN]; /* the kernel's arguments, and the objects of pointers that were stored */
#endif
    __CLB_PASS_STATE
} __clb_state;

__CLB_INLINE void __clb_begin(__private __clb_state *state, __global char *pool, __global char *mirror, clb_u32 results,
                              clb_u32 slots, __local char *local_sink)
{
    state->results = (__global struct clb_results *)(pool + results);
    state->mirror = (__global struct clb_results *)(mirror + results);
    state->global_sink = pool;
    state->local_sink = local_sink;
    state->slots = slots & ((1 << CLB_FOOTPRINTS_SHIFT) - 1);
    state->footprints = slots >> CLB_FOOTPRINTS_SHIFT;
#if __CLB_KEEPS_ITEM
    state->item0 = get_global_id(0);
    state->item1 = get_global_id(1);
    state->item2 = get_global_id(2);
#endif
#if __CLB_LOOKUP
    state->has_unknown = __CLB_UNKNOWN_OBJECTS;
    state->has_escaped = state->count = 0;
#endif
}

/* A kernel starts with one of these two. Only a kernel can declare local memory, so the local sink is made here. */
#define __CLB_ENTER(local_sink)                          \
    __clb_state __clb_storage;                           \
    __private __clb_state *const __clb = &__clb_storage; \
    __clb_begin(__clb, __clb_pool, __clb_mirror, __clb_results, __clb_slots, local_sink);
#if __CLB_LOCAL_SINK
#define __CLB_ENTER_WITH_LOCAL                                                    \
    __local char __clb_local_sink[__CLB_LOCAL_SINK] __attribute__((aligned(16))); \
    __CLB_ENTER(__clb_local_sink)
#else
#define __CLB_ENTER_WITH_LOCAL __CLB_ENTER(0)
#endif

__CLB_INLINE int __clb_is_first_in_group(void)
{
    return (get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0;
}

#define __CLB_RESULTS_PARAMETERS __global struct clb_results *results, __global struct clb_results *mirror, clb_u32 slots
#define __CLB_RESULTS_OF(state) state->results, state->mirror, state->slots

/* Counts an event of some kind at a site. The records are a hash table whose key is the two, so a million work-items
 * that fail at one line take one record. The first to claim it with a compare-and-exchange gets it, to fill it in; the
 * others get NULL. A mirror may be across a bus, so it gets few writes. */
__CLB_INLINE volatile __global struct clb_record *__clb_claim(__CLB_RESULTS_PARAMETERS,
                                                              clb_u32 kind, clb_u32 site)
{
    clb_u32 key = (site + 1) | kind << CLB_KIND_SHIFT, tries = 0, holder;
    volatile __global struct clb_record *record;
    do {
        record = (__global struct clb_record *)(results + 1) + ((key - 1 + tries) & (slots - 1));
        holder = atomic_cmpxchg(&record->key, 0u, key);
    } while (holder != 0 && holder != key && ++tries < slots);
    clb_u32 count = atomic_inc(tries < slots ? &record->count : &results->lost) + 1;
    /* By its index, since rusticl 22 gets the difference of the two pointers wrong. */
    record = (__global struct clb_record *)(mirror + 1) + ((key - 1 + tries) & (slots - 1));
    if (count <= CLB_MOST_COUNTED || !(count & (count - 1)))
        atomic_max(tries < slots ? &record->count : &mirror->lost, count);
    if (holder)
        return 0;
    record->key = key;
    return record;
}

/* For an access that is still made, which a program may repeat billions of times. Reading is far cheaper than
 * counting. */
__CLB_INLINE int __clb_has_enough(__global struct clb_results *results, clb_u32 slots, clb_u32 kind, clb_u32 site)
{
    volatile __global struct clb_record *record = (__global struct clb_record *)(results + 1) + (site & (slots - 1));
    return record->key == ((site + 1) | kind << CLB_KIND_SHIFT) && record->count >= CLB_MOST_COUNTED;
}

/* Records a bad access. This function's registers count against the kernel, so the record is filled after the
 * search, a field at a time. */
__CLB_NO_INLINE void __clb_record(__CLB_RESULTS_PARAMETERS, clb_u32 site, clb_u32 object,
                             clb_u32 misalignment, __clb_size offset, __clb_size extent,
                             __clb_size bytes __CLB_ITEM_PARAMETERS)
{
    if (site == __CLB_NO_SITE)
        return;
    int is_inside = bytes <= extent && offset <= extent - bytes;
    volatile __global struct clb_record *record =
        __clb_claim(results, mirror, slots, is_inside ? CLB_KIND_MISALIGNED : CLB_KIND_OUT_OF_BOUNDS, site);
    if (!record)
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

/* Likewise for an access that is still made. It is a function apart, so that a kernel with no need of it does not pay
 * for its registers. */
__CLB_NO_INLINE void __clb_record_made(__CLB_RESULTS_PARAMETERS, clb_u32 kind, clb_u32 site,
                                       clb_u32 object, clb_u32 bytes, __clb_size offset, __clb_size extent,
                                       clb_u64 detail __CLB_ITEM_PARAMETERS)
{
    if (site == __CLB_NO_SITE || __clb_has_enough(results, slots, kind, site))
        return;
    volatile __global struct clb_record *record = __clb_claim(results, mirror, slots, kind, site);
    if (!record)
        return;
    record->object = object;
    record->offset = offset;
    record->extent = extent;
    record->bytes = bytes;
    record->detail[0] = detail;
    record->work_item[0] = __CLB_ITEM(0);
    record->work_item[1] = __CLB_ITEM(1);
    record->work_item[2] = __CLB_ITEM(2);
}
