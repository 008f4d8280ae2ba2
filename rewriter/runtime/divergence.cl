/* The checks of passes/divergence.c. A driver may hang or crash at a barrier that only some of a group reach, and
 * PoCL takes the others along. So the group votes in front of each branch that decides on a barrier:
 *
 *     if (c) barrier(...);        if (__clb_choose(__clb_vote(c), ...)) barrier(...);
 *
 * If the votes differ, the group is split until the end of the statement. That is no fault yet. But a work-item of
 * a split group that chooses a way with a barrier on it is reported, and sent another way. */

/* `split` is 0, or the site where the group parted plus one, or this if it is not known whether it is whole. */
#define __CLB_MAY_BE_SPLIT 0xffffffffu

/* Has barriers in it. If the values differ, `witness` becomes a work-item that has another. */
__CLB_INLINE int __clb_differs(__private __clb_state *state, clb_u32 value)
{
    clb_u64 own = (clb_u64)state->place << 32 | value;
    state->votes++;
    __CLB_GROUP_WORD(state, __CLB_FIRST_VOTE) = own;
    __CLB_JOIN
    barrier(CLK_LOCAL_MEM_FENCE);
    clb_u64 first = __CLB_GROUP_WORD(state, __CLB_FIRST_VOTE);
    if ((clb_u32)first != value) {
        __CLB_GROUP_WORD(state, __CLB_OTHER_VOTE) = own;
        __CLB_GROUP_WORD(state, __CLB_VOTE_NUMBER) = state->votes;
    }
    __CLB_JOIN
    barrier(CLK_LOCAL_MEM_FENCE);
    state->witness = ((clb_u32)first != value ? first : __CLB_GROUP_WORD(state, __CLB_OTHER_VOTE)) >> 32;
    return __CLB_GROUP_WORD(state, __CLB_VOTE_NUMBER) == state->votes;
}

/* `may_be_split` is a constant. PoCL is slow to compile a barrier under a condition, so most votes have none. */
__CLB_INLINE clb_u32 __clb_vote(__private __clb_state *state, int may_be_split, clb_u32 site, clb_u32 value)
{
    if (!may_be_split || !state->split) {
        state->split = __clb_differs(state, value) ? site + 1 : 0;
        __CLB_JOIN
    }
    return value;
}

/* Keeps the first fault for the kernel's exit, since a call here could change how PoCL treats a loop. */
__CLB_INLINE void __clb_note_divergence(__private __clb_state *state, int happens, clb_u32 what, clb_u32 site)
{
    int is_first = happens & !state->has_diverged;
    state->has_diverged = is_first ? (clb_u64)(what << 16 | state->witness) << 32 | (site + 1) : state->has_diverged;
    state->parting = is_first ? state->split - 1 : state->parting;
}

/* `meeting` is one that the chosen way is sure to reach, or __CLB_NO_SITE. A work-item that has been reported
 * always escapes, so that its loops end. */
__CLB_INLINE int __clb_must_escape(__private __clb_state *state, clb_u32 meeting)
{
    int is_split = state->split + 1 > 1;
    __clb_note_divergence(state, is_split & (meeting != __CLB_NO_SITE), CLB_SKIPPED, meeting);
    return is_split & (state->has_diverged != 0);
}

/* Gives the way to take. If both have a meeting, the group is whole again on the second. */
__CLB_INLINE int __clb_choose(__private __clb_state *state, int way, clb_u32 if_no, clb_u32 if_yes)
{
    int escapes = __clb_must_escape(state, way ? if_yes : if_no);
    if (if_no != __CLB_NO_SITE && if_yes != __CLB_NO_SITE)
        state->split = escapes ? 0 : state->split;
    return escapes ? if_no != __CLB_NO_SITE : way;
}

/* At the start of a function whose jumps no vote can follow. */
__CLB_INLINE void __clb_lose_track(__private __clb_state *state, clb_u32 site)
{
    state->split = state->split ? state->split : __CLB_MAY_BE_SPLIT;
    __clb_race_gap(state, site, CLB_GAP_CONTROL_FLOW, 0);
}

/* For a barrier that a split group can reach because its caller is in another source. */
__CLB_INLINE int __clb_meet(__private __clb_state *state, clb_u32 site)
{
    if (state->split + 1 > 1)
        __clb_race_record(state, CLB_KIND_DIVERGENCE, site, CLB_SKIPPED, state->witness, state->split - 1);
    return 1;
}

/* `digest` is that of the arguments of a copy or a wait. */
__CLB_INLINE int __clb_compare_arguments(__private __clb_state *state, int may_be_split, clb_u32 site, clb_u64 digest)
{
    if (!may_be_split || !state->split) {
        __clb_note_divergence(state, __clb_differs(state, digest % 0xfffffffbu), CLB_OTHER_ARGUMENTS, site);
        __CLB_JOIN
    }
    return 1;
}

/* At an exit of the kernel. */
__CLB_INLINE int __clb_report_divergence(__private __clb_state *state)
{
    if (state->has_diverged)
        __clb_race_record(state, CLB_KIND_DIVERGENCE, (clb_u32)state->has_diverged - 1, state->has_diverged >> 48,
                          state->has_diverged >> 32 & 0xffff, state->parting);
    return 1;
}
