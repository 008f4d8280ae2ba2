"""A signal ends the process with commands in flight: the log says whose doing it was."""
import signal

import pytest

from assertions import assert_blames, assert_clean, assert_mentions
from harness import (POCL, assert_at, each_driver, line_of, needs_pocl, not_on, printed, probe, program,
                     simulated, simulated_only)

CRASHES = "tests/programs/crashes.c"
AMD = simulated(personality="amd")

pytestmark = [simulated_only, needs_pocl, not_on("rusticl", reason="its kernels cannot use a host address")]
# Those that end the process for a fault, and one that does not.
on_each = pytest.mark.parametrize("device", [
    pytest.param(POCL, id="cpu", marks=each_driver), pytest.param(AMD, id="amd"),
    pytest.param(simulated(personality="intel-abort"), id="intel-abort"),
    pytest.param(simulated(), id="nvidia")])
on_cpu_and_amd = pytest.mark.parametrize("device", [pytest.param(POCL, id="cpu", marks=each_driver),
                                                    pytest.param(AMD, id="amd")])


@on_each
@pytest.mark.parametrize("variant, death", [("own", signal.SIGSEGV), ("abort", signal.SIGABRT),
                                            ("thread", signal.SIGSEGV), ("callback", signal.SIGSEGV)])
def test_a_crash_of_the_host_is_not_blamed_on_a_kernel(run, device, variant, death):
    result = run(program("crashes", variant), device)
    assert result.findings == []
    [notice] = result.notices
    assert f"{death.name} in the program's own code" in notice and notice in result.stderr
    if variant != "callback":
        assert f"crashes.c:{line_of(CRASHES, variant)};" in notice
        assert '1 command in flight, the oldest being launch 2 of kernel "hold" at ' in notice
    assert result.status == run(program("crashes", variant), device, preload=False).status == -death


@on_each
def test_a_signal_from_outside(run, device):
    result = run(program("crashes", "terminated"), device)
    [notice] = result.notices
    assert "ended by SIGTERM" in notice and 'launch 2 of kernel "hold"' in notice
    assert (result.status, result.findings) == (-signal.SIGTERM, [])


@each_driver
@pytest.mark.parametrize("variant, recoveries", [("handler-before", "3"), ("handler-after", "3"),
                                                 ("chained", "1")])
def test_a_program_that_recovers_from_its_own_signals(run, variant, recoveries):
    result = run(program("crashes", variant), POCL)
    assert_clean(result)
    assert (printed(result)["recoveries"], result.notices) == (recoveries, [])


def test_the_programs_handler_still_gets_a_kernels_crash(run):
    command = program("crashes", "handler-and-kernel")
    result = run(command, POCL)
    result.finding("device-fault")
    assert result.status == run(command, POCL, preload=False).status == 7


@on_cpu_and_amd
@pytest.mark.parametrize("variant", ["in-iteration", "in-dlopen"])
def test_a_thread_holds_a_lock_of_the_dynamic_linker(run, device, variant):
    result = run(program("crashes", variant), device)
    assert result.finding("device-fault")["culprit"]["kernel"] == "hold"
    assert result.status == -(signal.SIGSEGV if device is POCL else signal.SIGABRT)


@pytest.mark.parametrize("device, variant, name, tag", [
    (AMD | {"SIMGPU_POCL": 0}, "svm", "SVM allocation 1", "svm"),
    (AMD | {"SIMGPU_POCL": 0}, "host-pointer", "argument 0", "buffer"),
    (POCL, "host-pointer", 'argument 0 "out"', "buffer"),
], ids=["amd-svm", "amd-buffer", "cpu-buffer"])
def test_the_memory_beside_the_faulting_address(run, device, variant, name, tag):
    result = run(program("crashes", variant), device)
    [created] = assert_blames(result, "device-fault", CRASHES, "beside")["related"]
    assert_at(created, CRASHES, tag)
    assert_mentions(result, 1 << 32, f"past the end of {name}")


def test_amd_resets_a_gpu_that_hangs(run):
    result = run(probe("countdown", 10000), AMD | {"SIMGPU_TIME_LIMIT": 0.05})
    assert result.finding("device-fault")["culprit"]["kernel"] == "count_down"
    assert_mentions(result, "was reset")
