/* The forms that emit/access.c and emit/builtin.c put around an access. They are the same for every pass:
 * `allowed` is the passes' checks as one expression, which finds the address in __clb_p.
 *
 * Each is a statement expression, ({ ... }), so that it can stand wherever the access stood, and evaluates the
 * address once: a[i++] still counts one step. */

/* Taking an address forgets that a field is packed or a type may alias, so the typedef says it again. */
#define __CLB_HOLD(address, alignment)                                                         \
    __auto_type __clb_q = address;                                                             \
    typedef __typeof__(*__clb_q) __CLB_ALIASING                                                \
        __attribute__((aligned(__CLB_LEAST(alignment, __alignof__(*__clb_q))))) __clb_pointee; \
    __clb_pointee *__clb_p = __clb_q;

/* A value, which is zero if the read is not allowed. */
#define __CLB_READ(address, alignment, allowed, unused) \
    ({                                          \
        __CLB_HOLD(address, alignment)          \
        __CLB_VALUE_TYPE(*__clb_q) __clb_r = 0; \
        if (allowed)                            \
            __clb_r = *__clb_p;                 \
        __clb_r;                                \
    })

/* A struct with a const member cannot be assigned, and "= {}" clears only the first member of a union. */
#define __CLB_READ_STRUCT(address, alignment, allowed, unused) \
    ({                                                    \
        __CLB_HOLD(address, alignment)                    \
        (allowed) ? *__clb_p : ({                         \
            union {                                       \
                char __clb_bytes[sizeof *__clb_q];        \
                __CLB_VALUE_TYPE(*__clb_q) __clb_content; \
            } __clb_zero = {{0}};                         \
            __clb_zero.__clb_content;                     \
        });                                               \
    })

/* If NVIDIA's compiler sees that nothing reads the sink, it may drop a store that could also go elsewhere. */
#define __CLB_PRIVATE_SINK                                  \
    ({                                                      \
        __private char *volatile __clb_hidden = __clb_sink; \
        __clb_hidden;                                       \
    })

/* An lvalue, so that =, += and ++ stay as the program wrote them. If the write is not allowed, it is the sink. */
#define __CLB_WRITE(address, alignment, allowed, sink) \
    (*({                                               \
        __CLB_HOLD(address, alignment)                 \
        if (!(allowed))                                \
            __clb_p = (__clb_pointee *)sink;           \
        __clb_p;                                       \
    }))

/* An update whose value is used, such as x = ++a[i]. Within `update`, __CLB_COPY stands for the lvalue. `like`
 * has the type of its address, and `n` keeps the names of nested updates apart. */
#define __CLB_UPDATE(like, alignment, n, update)                                            \
    ({                                                                                      \
        typedef __typeof__(*like) __CLB_ALIASING                                            \
            __attribute__((aligned(__CLB_LEAST(alignment, __alignof__(*like))))) __clb_old; \
        __clb_old *__clb_place##n;                                                          \
        __CLB_VALUE_TYPE(*like) __clb_copy##n = 0;                                          \
        int __clb_allowed##n;                                                               \
        __auto_type __clb_new = update;                                                     \
        if (__clb_allowed##n)                                                               \
            *__clb_place##n = __clb_copy##n;                                                \
        __clb_new;                                                                          \
    })
#define __CLB_COPY(address, alignment, allowed, n) \
    (*({                                           \
        __CLB_HOLD(address, alignment)             \
        __clb_place##n = __clb_p;                  \
        if ((__clb_allowed##n = allowed))          \
            __clb_copy##n = *__clb_p;              \
        &__clb_copy##n;                            \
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

/* The address of v[i]. C does not allow & on a lane of a vector. */
#define __CLB_COMPONENT(space, vector, index)                     \
    ({                                                            \
        __auto_type __clb_w = &vector;                            \
        (space __CLB_VALUE_TYPE((*__clb_w).s0) *)__clb_w + index; \
    })

/* The bytes from the first element of a copy to the end of its last. */
__CLB_INLINE __clb_size __clb_span(__clb_size count, __clb_size stride, __clb_size element)
{
    return mad_sat(mad_sat(count - 1, stride, (__clb_size)1), element, (__clb_size)0);
}
