"""Under CLBLAME_BOUNDS, queue-race goes by the bytes that a kernel really touches."""
import random
from dataclasses import dataclass

import pytest

from assertions import assert_blames, assert_clean, assert_mentions
from e2e.hazard.random_programs import (ATOMIC, BYTE, ERROR, FILL, LANE, LOAD, LOOP, READ, STORE, TWO_LANES,
                                        UPDATE, VSTORE3, WARNING, races_of)
from harness import GPU, on_both, probe, program, sanitize

BOUNDS = {"CLBLAME_BOUNDS": 1}
# In elements of four bytes. A footprint of the first is exact; one of the second has granules of 32 bytes.
SMALL, LARGE = 1024, 1 << 18


@dataclass(frozen=True)
class Accesses:
    form: int
    first: int
    count: int
    step: int = 1

    def line(self, number, queue):
        start, size = 4 * self.first, 4 * self.count
        name, numbers = {FILL: ("fill", [start, size]), READ: ("read", [start, size, queue << 15])}.get(
            self.form, ("launch", [self.form, self.first, self.step, self.count]))
        return " ".join(map(str, [name, number, queue, 0, 0, 0, *(numbers + [0] * 6)[:6]]))

    def bytes(self):
        offsets = {BYTE: [1], LANE: range(4, 8), TWO_LANES: [*range(4), *range(8, 12)], VSTORE3: range(12),
                   LOOP: range(4 * self.step)}
        unit = 4 if self.form in (LANE, TWO_LANES) else 1
        return {(self.first + i * self.step) // unit * unit * 4 + offset
                for i in range(self.count) for offset in offsets.get(self.form, range(4))}


def grades(run, pairs):
    """Runs the two of each pair on two queues, in a buffer of their own."""
    lines = []
    for index, (size, one, other) in enumerate(pairs):
        lines += ["queue 0 0", "queue 1 0", f"buffer 0 0 {4 * size}", one.line(2 * index, 0),
                  other.line(2 * index + 1, 1), "finish 0", "finish 1", "release"]
    result = run(program("hazard_script"), GPU | BOUNDS, stdin="\n".join(lines))
    assert result.status == 0, result.stderr + result.text
    assert result.summary["checked_launches"] == result.summary["launches"]
    found = {later // 2: grade for (later, _), (grade, _) in races_of(result).items()}
    return [found.get(index, 0) for index in range(len(pairs))]


HALF = LARGE // 2
CASES = {
    "halves": (0, SMALL, Accesses(STORE, 0, 512), Accesses(STORE, 512, 512)),
    "one too many": (ERROR, SMALL, Accesses(STORE, 0, 513), Accesses(STORE, 512, 512)),
    "even and odd": (0, SMALL, Accesses(STORE, 0, 512, 2), Accesses(UPDATE, 1, 512, 2)),
    "both load": (0, SMALL, Accesses(LOAD, 0, 512), Accesses(LOAD, 0, 512)),
    "load and store": (ERROR, SMALL, Accesses(LOAD, 0, 512), Accesses(STORE, 100, 1)),
    "both atomic": (0, SMALL, Accesses(ATOMIC, 7, 64, 0), Accesses(ATOMIC, 7, 64, 0)),
    "atomic and plain": (ERROR, SMALL, Accesses(ATOMIC, 7, 64, 0), Accesses(LOAD, 7, 1)),
    "other lane": (0, SMALL, Accesses(LANE, 0, 64, 4), Accesses(STORE, 2, 64, 4)),
    "between two lanes": (WARNING, SMALL, Accesses(LANE, 0, 64, 4), Accesses(TWO_LANES, 0, 64, 4)),
    "read of the other half": (0, SMALL, Accesses(STORE, 0, 512), Accesses(READ, 512, 512)),
    "read of its last": (ERROR, SMALL, Accesses(STORE, 0, 512), Accesses(READ, 511, 512)),
    "fill under a load": (ERROR, SMALL, Accesses(FILL, 0, 512), Accesses(LOAD, 500, 100)),
    "large halves": (0, LARGE, Accesses(STORE, 0, HALF + 1), Accesses(STORE, HALF + 1, HALF - 1)),
    "large overlap": (ERROR, LARGE, Accesses(STORE, 0, HALF + 99), Accesses(LOAD, HALF + 3, 1000)),
    "large columns": (0, LARGE, Accesses(STORE, 0, 512, 512), Accesses(STORE, 256, 512, 512)),
    "large, one too many": (ERROR, LARGE, Accesses(STORE, 0, HALF + 3), Accesses(STORE, HALF + 2, 1000)),
    "large even and odd": (0, LARGE, Accesses(STORE, 0, 512, 2), Accesses(STORE, 1, 512, 2)),
    "too few to sample": (WARNING, LARGE, Accesses(STORE, 0, 8, 2), Accesses(STORE, 1, 8, 2)),
    "neighbouring columns": (0, LARGE, Accesses(STORE, 2, 512, 512), Accesses(STORE, 3, 512, 512)),
    "a column of all": (ERROR, LARGE, Accesses(STORE, 3, 500, 512), Accesses(LOOP, 0, 512, 512)),
    "one element of a read": (ERROR, LARGE, Accesses(VSTORE3, 67, 3, 1000), Accesses(READ, 1000, 100)),
}


@sanitize
def test_kinds_of_sharing(run):
    found = grades(run, [pair for _, *pair in CASES.values()])
    assert dict(zip(CASES, found)) == {name: grade for name, (grade, *_) in CASES.items()}


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 30))])
def test_random_accesses_against_their_bytes(run, seed):
    rng = random.Random(seed)

    def draw(base, last_form):
        form = rng.randint(LOAD, last_form)
        return Accesses(form, base + rng.randrange(60), rng.randint(1, 20),
                        1 if form >= FILL else rng.choice([1, 2, 3, 8, 16]))

    bases = [(size, rng.randrange(size - 400)) for size in rng.choices([SMALL, LARGE], k=150)]
    pairs = [(size, *rng.sample([draw(base, LOOP), draw(base, READ)], 2)) for size, base in bases]
    for (size, one, other), grade in zip(pairs, grades(run, pairs)):
        forms = {one.form, other.form}
        races = bool(one.bytes() & other.bytes()) and forms != {ATOMIC} and not forms <= {LOAD, READ}
        is_exact = size == SMALL and TWO_LANES not in forms
        assert grade in ([ERROR * races] if is_exact else [WARNING, ERROR * races]), (size, one, other)


def test_a_kernel_that_ran_before_there_was_a_second_queue(run):
    low, high = Accesses(STORE, 0, 512), Accesses(STORE, 512, 512)
    lines = ["buffer 0 0 4096", low.line(0, 0), "finish 0", "queue 1 0", low.line(1, 0),
             high.line(2, 1), Accesses(LOAD, 511, 1).line(3, 1), "finish 0", "finish 1", "release"]
    result = run(program("hazard_script"), GPU | BOUNDS, stdin="\n".join(lines))
    assert {pair: grade for pair, (grade, _) in races_of(result).items()} == {(3, 1): ERROR}


@on_both
def test_a_race_of_kernels_is_proven(run, device):
    result = run(probe("queue_race", "kernel"), device | BOUNDS)
    assert_blames(result, "queue-race", "probes/queue_race.c", "consume")
    assert_mentions(result, "reads bytes 0 to 8191")
    assert_clean(run(probe("queue_race", "kernel", "fixed"), device | BOUNDS))


def test_two_slots_of_one_buffer_are_told_apart(run):
    assert_clean(run(program("hazard_patterns", "two-slots"), GPU | BOUNDS))
