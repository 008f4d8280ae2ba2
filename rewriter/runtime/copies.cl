/* The asynchronous copies that a work-item has started and not yet waited for. No barrier ends a copy, and each
 * work-item waits by itself, so each keeps its own list and compares its accesses with that. */

enum { __CLB_MOST_COPIES = 12 };

/* One end of a copy. Events cannot be compared, so `events` is the rewriter's number for all the variables that
 * the copy's event can reach. */
struct __clb_copy {
    __clb_size start, span, stride; /* the stride is in bytes, or 0 if there are no gaps */
    clb_u32 element, site, events;
    uchar action, is_local;
};

/* A loop that copies row after row would fill the list, so rows at equal distances share an entry. */
__CLB_INLINE int __clb_extend_copy(__private struct __clb_copy *old, struct __clb_copy copy)
{
    __clb_size distance = copy.start - old->start;
    if (old->site != copy.site || copy.stride || copy.start < old->start + old->span)
        return 0;
    if (!old->stride && distance == old->span) {
        old->span += copy.span;
        return 1;
    }
    if (old->stride ? copy.span != old->element || distance != old->span - old->element + old->stride
                    : copy.span != old->span || copy.span >> 31)
        return 0;
    old->stride = old->stride ? old->stride : distance;
    old->element = copy.span;
    old->span = distance + copy.span;
    return 1;
}

__CLB_INLINE void __clb_add_copy(__private __clb_state *state, struct __clb_copy copy)
{
    for (clb_u32 i = 0; i < state->copy_count; i++)
        if (__clb_extend_copy(&state->copies[i], copy))
            return;
    if (state->copy_count < __CLB_MOST_COPIES)
        state->copies[state->copy_count++] = copy;
    else
        __clb_race_gap(state, copy.site, CLB_GAP_MANY_COPIES, 0);
}

__CLB_NO_INLINE int __clb_wait(__private __clb_state *state, clb_u32 events)
{
    __CLB_STAY_OUT_OF_LINE
    clb_u32 kept = 0;
    for (clb_u32 i = 0; i < state->copy_count; i++)
        if (state->copies[i].events != events)
            state->copies[kept++] = state->copies[i];
    state->copy_count = kept;
    return 1;
}

__CLB_INLINE void __clb_avoid_copies(__private __clb_state *state, clb_u32 site, clb_u32 action, __clb_size address,
                                     __clb_origin origin, clb_u32 space, __clb_size bytes)
{
    for (clb_u32 i = 0; i < state->copy_count; i++) {
        __private const struct __clb_copy *copy = &state->copies[i];
        __clb_size at = max(address, copy->start), rest = copy->stride ? (at - copy->start) % copy->stride : 0;
        at += rest >= copy->element ? copy->stride - rest : 0;
        if (at >= min(address + bytes, copy->start + copy->span) || (space != CLB_GENERIC && copy->is_local != (space == CLB_LOCAL)) ||
            (copy->action == CLB_COPY_FROM && action < CLB_ATOMIC))
            continue;
        __clb_open_record record =
            __clb_race_record(state, CLB_KIND_RACE, site, action | CLB_BEFORE_WAIT | (copy->is_local ? CLB_OF_LOCAL : 0),
                              __CLB_RACE_TAG(copy->site) << CLB_TAG_SHIFT | copy->action, origin.id);
        if (record) {
            record->offset = at - origin.base + origin.lead;
            record->extent = origin.size;
            record->bytes = min(address + bytes, copy->start + copy->span) - at;
        }
    }
}

/* At an exit of the kernel. */
__CLB_NO_INLINE int __clb_report_copies(__private __clb_state *state)
{
    __CLB_STAY_OUT_OF_LINE
    for (clb_u32 i = 0; i < state->copy_count && !state->has_diverged; i++)
        if (state->copies[i].action == CLB_COPY_TO)
            __clb_race_record(state, CLB_KIND_DIVERGENCE, state->copies[i].site, CLB_NEVER_AWAITED, state->place, 0);
    return 1;
}
