/* Stacks that are recognised without unwinding must be those that unwinding gives. */
#include "unit.h"

#include "stack/stack.h"
#include "stack/unwind.h"

enum { PATHS = 20, ROUNDS = 5 };

__attribute__((noinline)) static const struct stack *take(void)
{
    struct here here = {__builtin_return_address(0)};
    return stack_here(&here);
}

/* The paths differ only in outer frames, and reach the same instruction at the same depth. */
__attribute__((noinline)) static const struct stack *descend(unsigned path, int levels)
{
    if (!levels)
        return take();
    if (path & 1) /* NOLINT(bugprone-branch-clone) */
        return descend(path / 2, levels - 1);
    else
        return descend(path / 2, levels - 1);
}

__attribute__((noinline)) static const struct stack *through_a_frame_of(size_t size, unsigned path)
{
    volatile char room[size];
    room[0] = 0;
    return descend(path + room[0], 5);
}

TEST(a_path_gives_the_same_stack_each_time_and_no_other_does)
{
    const struct stack *first[PATHS];
    unwind_setup();
    for (unsigned turn = 0; turn < ROUNDS * PATHS; turn++) {
        unsigned path = turn % PATHS;
        const struct stack *stack = through_a_frame_of(turn < 3 * PATHS ? 16 : 16 + 48 * (turn % 3), path);
        first[path] = turn < PATHS ? stack : first[path];
        assert_ptr_equal(stack, first[path]);
        for (unsigned other = 0; other < path; other++)
            assert_ptr_not_equal(stack, first[other]);
    }
}
