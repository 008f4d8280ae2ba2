"""Kernels that run for long: watchdog where the device has a run-time limit, hang where it has none."""
import signal

import pytest

from assertions import assert_blames, assert_clean, assert_mentions, assert_symptom, rules_of
from harness import GPU, assert_at, on_both, probe, program, sanitize, simulated, simulated_only

COUNTDOWN = "probes/countdown.c"
LONG_WAITS = "tests/programs/long_waits.c"
IMPATIENT = {"CLBLAME_HANG_SECONDS": 0.5}


@pytest.fixture
def run_warm(run):
    """Like run, after a short rehearsal: PoCL compiles at the first launch, which can look like a hang."""
    def rehearse_and_run(command, device, options=None):
        rehearsal = ["fixed"] if command[0].name == "countdown" else ["stream", 0.01]
        assert run([command[0], *rehearsal], device).status == 0
        return run(command, device | (options or {}))

    return rehearse_and_run


@simulated_only
def test_a_kernel_killed_by_the_limit(run_warm):
    result = run_warm(probe("countdown", 30), simulated(time_limit=2))
    finding = assert_blames(result, "watchdog", COUNTDOWN)
    assert finding["culprit"]["kernel"] == "count_down"
    assert_symptom(finding, "clEnqueueReadBuffer", -5, COUNTDOWN)
    assert_mentions(result, "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV")
    assert rules_of(result.errors) == {"watchdog"}


@simulated_only
def test_a_kernel_that_comes_near_the_limit(run_warm):
    result = run_warm(probe("countdown", 2.5), simulated(time_limit=60))
    assert_blames(result, "watchdog", COUNTDOWN, severity="warning")
    assert (result.status, result.errors) == (0, [])


@simulated_only
def test_the_corrected_countdown(run_warm):
    assert_clean(run_warm(probe("countdown", "fixed"), simulated(time_limit=2)))


@simulated_only
def test_a_quick_fault_on_such_a_device_is_not_put_down_to_the_limit(run):
    result = run(probe("far_write", "fixed"), simulated(time_limit=2, kill_at_launch=1))
    assert rules_of(result.errors) == {"device-fault"}


@simulated_only
def test_no_word_of_a_limit_that_the_device_lacks(run):
    assert_clean(run(probe("countdown", 1.5), simulated() | {"CLBLAME_HANG_SECONDS": 0}))


@on_both
def test_a_hang_is_written_while_the_program_is_blocked(run_warm, device):
    result = run_warm(program("long_waits", "blocked", 2), device, IMPATIENT)
    assert result.status == -signal.SIGALRM
    assert assert_blames(result, "hang", LONG_WAITS, "slow", severity=None)["culprit"]["kernel"] == "spin"


@sanitize
def test_a_command_behind_a_long_one_does_not_hang(run_warm):
    result = run_warm(program("long_waits", "behind", 1.5), GPU, IMPATIENT)
    assert (result.status, rules_of(result.findings)) == (0, {"hang"})
    for finding in result.findings:
        assert_at(finding["culprit"], LONG_WAITS, "slow")


@on_both
@pytest.mark.parametrize("variant", ["stream", "user-event"])
def test_a_long_wait_with_no_long_command(run_warm, device, variant):
    assert_clean(run_warm(program("long_waits", variant, 1.2), device, IMPATIENT))
