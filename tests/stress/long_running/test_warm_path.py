"""Once warm, setting arguments, launching and waiting cost no system call and no allocation."""
import re

import pytest

from harness import WITH_INJECTION
from stress.long_running.support import ON_NULL, long_program

ROUNDS = 30
WARM_UP_ROUNDS = 1
LAUNCHES_PER_ROUND = 1000

each_habit = pytest.mark.parametrize("habit", ["waits", "never-waits", "two-queues"])


def assert_settles_at_zero(counts):
    assert len(counts) == ROUNDS
    assert counts[0] > 0, "the count does not even see the start-up"
    assert not any(counts[WARM_UP_ROUNDS:]), counts


@each_habit
def test_no_allocation(run, habit):
    result = run(long_program("warm", habit), ON_NULL | WITH_INJECTION)
    rounds = re.findall(r"round malloc=(\d+) heap=(\d+)", result.stdout)
    assert_settles_at_zero([int(malloc) for malloc, _ in rounds])
    assert_settles_at_zero([int(heap) for _, heap in rounds])
    assert (result.summary["launches"], result.findings) == (ROUNDS * LAUNCHES_PER_ROUND, [])


@each_habit
def test_no_system_call(run, tmp_path, habit):
    trace = tmp_path / "trace"
    result = run(["strace", "-o", trace, *long_program("warm", habit)], ON_NULL)
    assert result.status == 0, result.stderr
    rounds = re.split(r'^write\(1, "round.*\n', trace.read_text(), flags=re.MULTILINE)[:-1]
    assert_settles_at_zero([calls.count("\n") for calls in rounds])
    assert (result.summary["launches"], result.findings) == (ROUNDS * LAUNCHES_PER_ROUND, [])
