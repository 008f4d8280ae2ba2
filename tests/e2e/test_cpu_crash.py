"""On a CPU device a fault is a crash: it is reported, and the process dies as it would have."""
import signal

import pytest

from assertions import assert_blames, assert_clean
from harness import POCL, needs_pocl, printed, probe, program

pytestmark = needs_pocl


@pytest.mark.parametrize("command, source, tag", [
    (probe("far_write"), "probes/far_write.c", "culprit"),
    (probe("bad_access", "read"), "probes/bad_access.c", "culprit"),
    (probe("bad_access", "null"), "probes/bad_access.c", "culprit"),
    (program("faults", "alone"), "tests/programs/faults.c", "bad-launch"),
], ids=["write", "read", "null", "between-others"])
def test_the_running_launch_is_reported(run, command, source, tag):
    result = run(command, POCL)
    finding = assert_blames(result, "device-fault", source, tag)
    assert finding["symptom"]["signal"] == "SIGSEGV" and "call" not in finding["symptom"]
    assert result.status == run(command, POCL, preload=False).status == -signal.SIGSEGV


def test_one_launch_among_ten_thousand(run):
    assert run(program("faults", "many", 2347), POCL).finding("device-fault")["culprit"]["launch"] == 2347


@pytest.mark.parametrize("variant, death", [("own", signal.SIGSEGV), ("abort", signal.SIGABRT),
                                            ("callback", signal.SIGSEGV)])
def test_a_crash_of_the_host_is_not_blamed_on_a_kernel(run, variant, death):
    result = run(program("crashes", variant), POCL)
    assert result.of_type("header") and result.errors == []
    assert result.status == run(program("crashes", variant), POCL, preload=False).status == -death


@pytest.mark.parametrize("variant", ["handler-before", "handler-after"])
def test_a_program_that_recovers_from_its_own_faults(run, variant):
    result = run(program("crashes", variant), POCL)
    assert_clean(result)
    assert printed(result)["recoveries"] == "3"


@pytest.mark.allows("device-fault")
def test_the_programs_handler_still_gets_a_kernels_crash(run):
    command = program("crashes", "handler-and-kernel")
    assert run(command, POCL).status == run(command, POCL, preload=False).status == 7
