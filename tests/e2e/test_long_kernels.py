"""Kernels that run for long: watchdog where the device has a run-time limit, hang where it has none."""
import signal

import pytest

from assertions import assert_blames, assert_clean, assert_mentions, assert_symptom, assert_warns
from harness import (GPU, POCL, WITH_INJECTION, needs_pocl, on_both, printed, probe, program, sanitize,
                     simulated, simulated_only)

COUNTDOWN = "probes/countdown.c"
LONG_WAITS = "tests/programs/long_waits.c"
SLOW_COMPILE = "tests/programs/slow_compile.c"
STOPPED_CLOCK = WITH_INJECTION | {"INJECT_STOPPED_CLOCK": 1}
IMPATIENT = {"CLBLAME_HANG_SECONDS": 0.5}
# The device says that it has a limit, and never reaches it.
WITH_LIMIT = simulated(time_limit=3600) | {"CLBLAME_HANG_SECONDS": 0}
# A hang is proven only if the driver calls the command running.
HANG = (("proven", "likely"), "warning")


def endless_countdown(run, env):
    """Runs a kernel that would take hours, and ends the program once its log has a finding."""
    script = """"$@" &
        while kill -0 $! && ! grep -qs '"type":"finding"' clblame.*.jsonl; do sleep 0.05; done
        kill $!; wait $!"""
    result = run(["sh", "-c", script, "sh", *probe("countdown", 10000)], env)
    assert result.status == 128 + signal.SIGTERM
    return result


@simulated_only
def test_a_kernel_killed_by_the_limit(run):
    result = run(program("long_waits", "dies"), WITH_LIMIT | STOPPED_CLOCK)
    finding = assert_blames(result, "watchdog", LONG_WAITS, "dies", "likely")
    assert finding["culprit"]["kernel"] == "hold"
    assert_symptom(finding, "clEnqueueReadBuffer", -5, LONG_WAITS)
    assert_mentions(result, "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV")


@simulated_only
def test_the_warning_comes_while_the_kernel_runs(run):
    finding = assert_blames(endless_countdown(run, WITH_LIMIT), "watchdog", COUNTDOWN, "culprit", "likely",
                            "warning")
    assert finding["culprit"]["kernel"] == "count_down"


@simulated_only
def test_a_kernel_that_comes_near_the_limit(run):
    result = run(program("long_waits", "behind"), WITH_LIMIT | STOPPED_CLOCK)
    assert_warns(result, "watchdog", LONG_WAITS, "slow")


@simulated_only
def test_the_corrected_countdown(run):
    assert_clean(run(probe("countdown", "fixed"), WITH_LIMIT | STOPPED_CLOCK))


@simulated_only
def test_a_quick_fault_on_such_a_device_is_not_put_down_to_the_limit(run):
    result = run(probe("far_write", "fixed"), simulated(time_limit=3600, kill_at_launch=1) | STOPPED_CLOCK)
    assert_blames(result, "device-fault", "probes/far_write.c")


@simulated_only
@on_both
def test_a_hang_is_written_while_the_program_is_blocked(run, device):
    finding = assert_blames(endless_countdown(run, device | IMPATIENT), "hang", COUNTDOWN, "culprit", *HANG)
    assert finding["culprit"]["kernel"] == "count_down"
    assert "--all" in finding["next"]


@pytest.mark.parametrize("seconds", [pytest.param(0.5, marks=sanitize), 3])
def test_only_the_long_command_hangs_and_a_device_with_no_limit_gets_no_word_of_one(run, seconds):
    result = run(program("long_waits", "behind"), GPU | STOPPED_CLOCK | {"CLBLAME_HANG_SECONDS": seconds})
    assert_blames(result, "hang", LONG_WAITS, "slow", *HANG)
    assert result.status == 0


@on_both
@pytest.mark.parametrize("variant", ["stream", "user-event"])
def test_a_long_wait_with_no_long_command(run, device, variant):
    assert_clean(run(program("long_waits", variant), device | STOPPED_CLOCK | IMPATIENT))


TWINS = {"CLBLAME_ALL": 1, "CLBLAME_PROVE": 0}
LIGHT = {"CLBLAME_LIGHT": 1}


@needs_pocl
@pytest.mark.parametrize("mode, variant, notice", [
    ({}, "quick", 'kernel "spin" has not started after 3.0 s'),
    (LIGHT, "with-event", 'kernel "spin" has not started after 3.0 s'),
    (TWINS, "quick", 'the twin of kernel "spin" has not started after 5.0 s'),
    (TWINS | LIGHT, "quick", 'the twin of kernel "spin" has not started after 5.0 s'),
], ids=["default", "light", "twin", "light-twin"])
def test_a_compile_at_the_launch_is_no_hang(run, mode, variant, notice):
    result = run(program("slow_compile", variant),
                 POCL | STOPPED_CLOCK | mode | {"CLBLAME_HANG_SECONDS": 3})
    assert_clean(result)
    assert printed(result)["compiles"] == "1" and notice in result.stderr


@needs_pocl
@pytest.mark.parametrize("mode", [{}, LIGHT], ids=["default", "light"])
def test_a_hang_counts_from_the_end_of_a_compile_at_the_launch(run, mode):
    result = run(program("slow_compile", "endless"),
                 POCL | STOPPED_CLOCK | mode | {"CLBLAME_HANG_SECONDS": 3})
    assert_blames(result, "hang", SLOW_COMPILE, "slow", "proven", "warning")
    assert printed(result)["compiles"] == "1" and int(printed(result)["seconds"]) >= 3
