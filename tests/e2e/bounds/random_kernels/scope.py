"""What a statement may touch. Values are unsigned, so no arithmetic is undefined, and expressions have no
side effects, so their order does not matter.

Work-items share arrays of three words for each of them. Between two barriers, an array is in one state:
each work-item has its own three words, or all may read any word, or all apply the same atomic operation.
"""
import random
from dataclasses import dataclass, replace

from e2e.bounds.random_kernels.tree import Line

GROUP, WORDS = 16, 3
READ = "read"
UNIFORMS = (("zero", 0), ("group", 0), ("(zero + 2)", 2), ("(3 - group)", 3))


@dataclass(frozen=True)
class Region:
    """Words that hold values, and that this work-item may use with no regard for the others."""
    element: str  # with {i} for the index
    count: int
    space: str
    pointer: str = ""  # to the first word, if they are consecutive uints
    writable: bool = True
    is_indexed: bool = True  # otherwise {i} must be a digit
    within: frozenset = frozenset()  # the names of the shared arrays that it may be a part of

    def at(self, index):
        return self.element.replace("{i}", str(index))

    @property
    def pointer_type(self):
        return f"{self.space} {'' if self.writable else 'const '}uint *"


def array(pointer, count, space, writable=True, within=frozenset()):
    return Region(pointer + "[{i}]", count, space, pointer, writable, within=within)


@dataclass(frozen=True)
class Shared:
    name: str
    space: str
    declaration: str
    parameter: str
    element: str  # with {item} and {i}
    pointer: str = ""
    state: str = "lid"  # READ, the name of an atomic function, or the item whose words this work-item has

    @property
    def fence(self):
        return f"CLK_{self.space.upper()}_MEM_FENCE"

    def words_of(self, item, writable=True):
        return Region(self.element.replace("{item}", item), WORDS, self.space,
                      self.pointer.replace("{item}", item), writable, within=frozenset([self.name]))


@dataclass
class Choices:
    """What the scopes of one kernel have in common."""
    name: str
    random: random.Random
    statements_left: int
    names: int = 0
    is_exact: bool = True  # every driver must give the same result


@dataclass(frozen=True)
class Scope:
    choices: Choices
    shared: tuple
    regions: tuple
    values: tuple = ("sum", "lid", "gid")
    # Expressions on which a group agrees, with their values for group 0 in the first turn of each loop.
    uniforms: tuple = UNIFORMS
    is_uniform: bool = True  # a group gets here together, so there may be barriers
    is_reached: bool = True  # group 0 is sure to
    depth: int = 0

    def pick(self, options):
        return self.choices.random.choice(options)

    def between(self, low, high):
        return self.choices.random.randint(low, high)

    def new_name(self, stem):
        self.choices.names += 1
        return f"{stem}{self.choices.names}"

    def line(self, text, faulty):
        return Line(text, faulty) if self.is_reached else text

    def divergent(self):
        return replace(self, is_uniform=False, is_reached=False)

    def reached_if(self, holds):
        return replace(self, is_reached=self.is_reached and bool(holds))

    def with_region(self, *regions):
        # Twice, since a new one should be used.
        return replace(self, regions=self.regions + 2 * regions)

    def with_value(self, name):
        return replace(self, values=self.values + (name, name))

    def with_state(self, shared, state):
        """A pointer into the array is of no use in its new state."""
        arrays = tuple(replace(each, state=state) if each is shared else each for each in self.shared)
        regions = tuple(each for each in self.regions if shared.name not in each.within)
        return replace(self, shared=arrays, regions=regions)

    def owned(self):
        return [each for each in self.shared if "lid" in each.state]

    def some_item(self):
        return self.pick([f"(lid + {self.between(1, 15)}) % {GROUP}", f"(sum % {GROUP})", "(15 - lid)", "0"])

    def region(self, fits=lambda region: True):
        """One that fits, or None."""
        found = [*self.regions, *2 * [each.words_of(each.state) for each in self.owned()],
                 *4 * [each.words_of(f"({self.some_item()})", False) for each in self.shared
                       if each.state == READ]]
        return self.pick([region for region in found if fits(region)] or [None])

    def index(self, count, depth=1):
        return self.pick([lambda: self.pick([0, count - 1]), lambda: f"{count - 1} + zero",
                          lambda: f"{self.pick(self.values)} % {count}",
                          lambda: f"{self.value(depth - 1)} % {count}"])()

    def element(self, region, depth=1):
        if not region.is_indexed:
            return region.at(self.between(0, region.count - 1))
        index = self.index(region.count, depth)
        if not region.pointer:
            return region.at(index)
        return self.pick([region.at(index), region.at(index), f"*({region.pointer} + ({index}))",
                          f"AT({region.pointer}, {index})", f"({index})[{region.pointer}]"])

    def target(self):
        region = self.region(lambda each: each.writable)
        return self.element(region) if region else "sum"

    def guarded_read(self):
        """The index is often out of bounds, and is then not used."""
        region, name = self.region(lambda each: each.is_indexed), self.pick(self.values)
        index = f"{name} % {2 * region.count}"
        return self.pick([f"({index} < {region.count} ? {region.at(index)} : 1u)",
                          f"(uint)({index} >= {region.count} || {region.at(index)} & 1)",
                          f"(uint)sizeof({region.at('sum')})"])

    def value(self, depth=2):
        """A uint."""
        def inner():
            return self.value(depth - 1)

        def read():
            return f"(uint){self.element(self.region(), depth)}"

        if depth <= 0:
            return self.pick([*self.values, f"{self.between(1, 99)}u"])
        return self.pick([
            inner, read, read, read, self.guarded_read,
            lambda: f"({inner()} {self.pick('+-*^|')} {inner()})",
            lambda: f"({read()} {self.pick('+-^')} {inner()})",
            lambda: self.pick([
                lambda: f"({inner()} {self.pick(['>>', '<<', '/', '%'])} ({inner()} % 7 + 1))",
                lambda: f"{self.pick(['min', 'rotate', 'mul_hi', 'hadd', 'BLEND'])}({inner()}, {inner()})",
                lambda: f"({self.condition(depth - 1)} ? {inner()} : {inner()})"])(),
        ])()

    def condition(self, depth=1):
        """One on which work-items may differ."""
        return self.pick([lambda: f"lid < {self.between(1, 15)}", lambda: f"{self.value(depth)} & 4",
                          lambda: f"lid + {self.pick(self.uniforms)[0]} < {self.between(1, 15)}",
                          lambda: f"lid & 1 && {self.value(depth)} % 3"])()

    def uniform(self):
        """A small int on which a group agrees, and its value."""
        index = self.between(0, 1)
        return self.pick([*self.uniforms, self.uniforms[-1], (f"(int)input[{index} + zero]", 3 * index)])

    def uniform_condition(self):
        (text, value), bound = self.uniform(), self.between(0, 2)
        return self.pick([(f"{text} == {bound}", value == bound), (f"{text} > {bound}", value > bound),
                          (f"{text} <= {bound}", value <= bound), (f"{text} % 2 == 0", value % 2 == 0)])
