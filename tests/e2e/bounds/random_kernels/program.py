"""Whole kernels and programs. A kernel depends on its seed alone, whatever program it is in."""
import itertools
import random

from e2e.bounds.random_kernels.scope import GROUP, WORDS, Choices, Scope, Shared, array
from e2e.bounds.random_kernels.statements import block, use
from e2e.bounds.random_kernels.tree import MISSING_INITIALIZATION, Line, Statement

HEAD = """\
#define AT(array, index) (array)[index]
#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)
#define BLEND(first, second) ((first) * JOIN(FLT_DIG, u) + (second))
#define REPEAT(counter, times) for (uint counter = 0; counter < (times); counter++)
#define SWAP(a, b) do { uint one = a, two = b; a = two; b = one; } while (0)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define OVERLOAD __attribute__((overloadable))
#define IDS const uint lid = get_local_id(0), gid = get_global_id(0), group = get_group_id(0)
#define COMMON_PARAMETERS uint sum, int zero, global const uint *input, global uint *counters, \
local record *records
#define COMMON_ARGUMENTS sum, zero, input, counters, records
#define FOLD(space) uint OVERLOAD fold(space const uint *from, int count) { \\
    uint sum = 0; while (count--) sum = sum * 5 + *from++; return sum; }
FOLD(global) FOLD(local) FOLD(constant) FOLD(private)
uint OVERLOAD mix(uint from, uint to, uint times) { return from + (to - from) * times; }
typedef struct { uchar tag; uint words[3]; ushort small[2]; uint2 lanes; } record;
record make_record(uint x) { record made = {x, {x, 2, x * 3}, {4, x}, (uint2)(x, 6)}; return made; }
uint record_sum(record r) { return r.tag + r.words[2] + r.small[1] + r.lanes.x * r.lanes.y; }
constant uint digits[7] = {3, 1, 4, 1, 5, 9, 2};
"""

SHARED = [
    Shared("words", "local", "local uint *words = (local uint *)scratch;", "local uint *words",
           "words[3 * {item} + ({i})]", "(words + 3 * {item})"),
    Shared("tile", "local", "local uint tile[48];", "local uint tile[]", "tile[{item} + 16 * ({i})]"),
    Shared("grid", "local", "local uint grid[16][3];", "local uint (*grid)[3]",
           "grid[{item}][{i}]", "grid[{item}]"),
    Shared("cells", "local", "local record cells[16];", "local record *cells", "cells[{item}].words[{i}]",
           "(cells + {item})->words"),
    Shared("slice", "global", "global uint *slice = (global uint *)work + 48 * group;", "global uint *slice",
           "slice[3 * {item} + ({i})]", "(slice + 3 * {item})"),
]
READ_ONLY = (array("input", 250, "global", False), array("((constant uint *)table)", 50, "constant", False),
             array("digits", 7, "constant", False))


def start_of(shared):
    own = shared.words_of("lid")
    if shared.space == "global":
        return [f"    {shared.declaration}"]
    return [f"    {shared.declaration}",
            Line(f"    REPEAT(k, {WORDS}) {own.at('k')} = gid * 5 + k;", {MISSING_INITIALIZATION: ""}),
            f"    {use(own.at('zero'))}"]


class Kernel:
    """It takes the arguments of run_kernels. Each work-item ends with a sum of what it has seen."""

    def __init__(self, seed):
        self.name = f"test_k{seed}"
        self.random = random.Random(seed)
        self.choices = Choices(self.name, self.random, statements_left=self.random.randint(3, 8))
        shared = self.random.sample(SHARED, self.random.choice([1, 1, 2]))
        scope = Scope(self.choices, tuple(shared), READ_ONLY)
        body = []
        while self.choices.statements_left > 0:
            body += block(scope)
        last_words = [each.words_of("lid").at(word) for each in shared for word in range(WORDS)]
        weighed = "".join(f" + {3 + 2 * number} * {word}" for number, word in enumerate(last_words))
        self.tree = Statement([
            f"kernel void {self.name}(global uint *out, global int *work, global const uint *input,",
            "        constant int *table, local int *scratch, int zero) {",
            "    IDS; uint sum = gid; global uint *counters = (global uint *)work + 192; "
            f"local record records[{GROUP}];",
            *(line for each in shared for line in start_of(each)), body,
            *scope.pick([[], [], [f"    if ({scope.condition()}) {{ out[gid] = sum; return; }}"]]),
            f"    out[gid] = sum{weighed};", "}"])

    def plant(self, fault):
        """Makes one line faulty, in one of the ways of tree.FAULTS. False if there is no place for it."""
        places = self.tree.places_for(fault)
        if places:
            self.random.choice(places).planted = fault
        return bool(places)


def faulty_kernels(fault, first_seed=0):
    """Kernels without end, each with one such fault."""
    return (kernel for kernel in map(Kernel, itertools.count(first_seed)) if kernel.plant(fault))


def source_of(kernels):
    return HEAD + "".join(f"{line}\n" for kernel in kernels for line in kernel.tree.lines())
