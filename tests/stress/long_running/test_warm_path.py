"""Once warm, setting arguments, launching and waiting cost no system call and no allocation."""
import re

import pytest

from stress.long_running.support import ON_NULL, WITH_INJECTION, long_program

ROUNDS = 30
LAUNCHES_PER_ROUND = 1000

each_habit = pytest.mark.parametrize("habit", ["waits", "never-waits", "two-queues"])


def assert_settles_at_zero(counts):
    """Anything that the path does by itself, even once in 1,000 launches, shows in every round. A few
    rounds may differ: when the monitor is descheduled in the middle of a look, the launching thread
    waits for it, or takes new records while the old ones are being read."""
    assert len(counts) == ROUNDS
    assert counts[0] > 0, "the count does not even see the start-up"
    assert counts.count(0) > ROUNDS * 2 // 3, counts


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
