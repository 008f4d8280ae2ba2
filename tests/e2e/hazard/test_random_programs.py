"""queue-race against a brute-force ordering of random programs: it invents no race, and misses none."""
import re

import pytest

from e2e.hazard.random_programs import BUFFER_BYTES, MOST_COMMANDS, WARNING, Program, byte_set, races_of
from harness import GPU, program, sanitize, simulated_only

# A read may block on a real GPU, and would then never get past a user event.
pytestmark = simulated_only

COMMANDS = 16
PROGRAMS = MOST_COMMANDS // COMMANDS


def may_be_double_buffering(one, other):
    """A kernel's input, and a write of a small part of it, which the rule may let pass."""
    return any(not a.certain and not a.writes and b.writes and a.storage == b.storage
               and b.bytes.bit_count() <= BUFFER_BYTES // 2
               for first, second in [(one, other), (other, one)]
               for a in first.touches for b in second.touches)


def assert_is_race(made, pair, grade, finding):
    assert made.races.get(pair, 0) >= grade, (pair, finding["message"], made.lines)
    if found := re.search(r"bytes (\d+) to (\d+)", finding["message"]):
        named = byte_set(int(found[1]), int(found[2]) - int(found[1]) + 1)
        later, earlier = map(made.command, pair)
        assert any(a.storage == b.storage and a.bytes & b.bytes & named == named
                   for a in later.touches for b in earlier.touches), (pair, finding["message"], made.lines)


def assert_is_reported(made, pair, grade, reported):
    """A command is reported once, and so is a wait that several commands of one queue lack."""
    commands = list(map(made.command, pair))
    if grade == WARNING and may_be_double_buffering(*commands):
        return
    blamed = {other.number for command in commands for other in [command, *command.ancestors()]
              if other.queue == command.queue}
    assert any(blamed & set(other) and other_grade >= grade for other, other_grade in reported.items()), \
        (pair, made.lines)


def compare(run, batch, is_checked):
    programs = [Program(batch * PROGRAMS + i, i * COMMANDS, COMMANDS, is_checked) for i in range(PROGRAMS)]
    script = "\n".join(line for made in programs for line in made.lines)
    result = run(program("hazard_script"), GPU | {"CLBLAME_BOUNDS": int(is_checked)}, stdin=script)
    assert result.status == 0, result.stderr + result.text
    reported = [{} for _ in programs]
    for pair, (grade, finding) in races_of(result).items():
        assert_is_race(programs[pair[0] // COMMANDS], pair, grade, finding)
        reported[pair[0] // COMMANDS][pair] = grade
    for made, its_reports in zip(programs, reported):
        for pair, grade in made.races.items():
            assert_is_reported(made, pair, grade, its_reports)
    assert 0 < sum(map(bool, reported)) < PROGRAMS, "the programs are all correct, or all faulty"


@pytest.mark.parametrize("batch", [pytest.param(0, marks=sanitize), *range(1, 5)])
def test_races_are_those_of_brute_force(run, batch):
    compare(run, batch, is_checked=False)


@pytest.mark.parametrize("batch", [5, 6])
def test_so_are_those_of_checked_launches(run, batch):
    compare(run, batch, is_checked=True)


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(100, 400))
def test_many_more(run, batch):
    compare(run, batch, is_checked=batch % 2)
