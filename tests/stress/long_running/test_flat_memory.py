"""The memory that clblame adds is bounded, whatever the habits of the program."""
import pytest

from harness import BUILD, POCL, printed
from stress.long_running.support import ON_NULL

MOST_ADDED_KIB = 32 * 1024
# Over the fewest launches below, a leak of 4 bytes for each would pass this.
MOST_GROWTH_KIB = 384

HABITS = [pytest.param(habit, {}, id=habit)
          for habit in ["waits", "never-waits", "events", "pipeline", "churn", "kernels", "stacks"]]
HABITS.append(pytest.param("never-waits", {"SIMGPU_STALLED": 1}, id="nothing-finishes"))


def assert_flat(run, habit, env, settled, last):
    command = [BUILD / "bench" / "soak", habit, settled, last]
    bare, watched = printed(run(command, env, preload=False)), run(command, env, timeout=900)
    assert (watched.status, watched.summary["launches"], watched.findings) == (0, last, [])
    early, late = (int(printed(watched)[str(stop)]) - int(bare[str(stop)]) for stop in (settled, last))
    assert late < MOST_ADDED_KIB
    assert late - early < MOST_GROWTH_KIB


@pytest.mark.parametrize("habit, variables", HABITS)
@pytest.mark.parametrize("settled, last", [(60_000, 160_000),
                                           pytest.param(10**6, 10**7, marks=pytest.mark.slow)])
def test_on_the_null_driver(run, habit, variables, settled, last):
    assert_flat(run, habit, ON_NULL | variables, settled, last)


@pytest.mark.slow
def test_on_pocl(run):
    assert_flat(run, "waits", POCL, 100_000, 10**6)
