"""CLBLAME_LIGHT: the dead launch is among a few candidates, and nothing else changes."""
import pytest

from assertions import assert_blames, assert_clean, assert_mentions, suspects_of
from e2e import random_faults
from e2e.gpus import on_each_gpu, on_gpus
from harness import (ANY_CERTAINTY, GPU, GPU_PERSONALITIES, POCL, WITH_INJECTION, line_of, needs_pocl,
                     on_both, probe, program, sanitize, simulated, simulated_only)

FAULTS = "tests/programs/faults.c"
LIGHT = {"CLBLAME_LIGHT": 1}
STRIDE = 16
on_gpus_that_save_events = on_gpus(["nvidia", "amd", "intel", "intel-abort"])


def launches_of(finding):
    return [suspect["launch"] for suspect in suspects_of(finding)]


@on_gpus_that_save_events
@pytest.mark.parametrize("position", [1, 16, pytest.param(2347, marks=sanitize), 10000])
def test_one_launch_among_ten_thousand(run, gpu, position):
    result = run(program("faults", "many", position), gpu.quick() | LIGHT)
    finding, _ = gpu.blames(result, FAULTS, "many", "candidates")
    first = (position - 1) // STRIDE * STRIDE + 1
    assert launches_of(finding) == list(range(first, first + STRIDE))
    assert "without --light" in finding["next"]
    assert_mentions(result, f"{first} to {first + STRIDE - 1}")


@on_each_gpu
@pytest.mark.parametrize("variant, tag", [
    pytest.param("alone", "bad-launch", marks=sanitize), ("unwaited", "bad-launch"), ("threads", "lane"),
    ("other-context", "bad-launch"), ("older-waiting", "bad-launch")])
def test_launches_that_nothing_follows(run, gpu, variant, tag):
    gpu.blames(run(program("faults", variant), gpu.quick() | LIGHT), FAULTS, tag, ANY_CERTAINTY)


def test_a_launch_that_is_alone_is_proven(run):
    assert_blames(run(probe("far_write"), GPU | LIGHT), "device-fault", "probes/far_write.c")


@needs_pocl
def test_a_crash_on_a_cpu(run):
    finding = run(program("faults", "many", 40), POCL | LIGHT).finding("device-fault", "candidates")
    assert launches_of(finding) in [list(range(33, last + 1)) for last in range(40, 49)]


def test_sync_overrides_it(run):
    result = run(program("faults", "alone"), GPU | LIGHT | {"CLBLAME_SYNC": 1})
    assert_blames(result, "device-fault", FAULTS, "bad-launch")


@on_both
@pytest.mark.parametrize("variant", ["many", "threads", "older-waiting"])
def test_the_same_programs_without_a_fault(run, device, variant):
    assert_clean(run(program("faults", variant, "fixed"), device | LIGHT))


def test_the_checks_on_the_host_stay(run):
    assert_blames(run(probe("local_memory"), GPU | LIGHT), "local-memory", "probes/local_memory.c")


def test_a_hang_has_candidates(run):
    stopped_clock = WITH_INJECTION | {"INJECT_STOPPED_CLOCK": 1, "CLBLAME_HANG_SECONDS": 0.5}
    result = run(program("long_waits", "among"), GPU | LIGHT | stopped_clock)
    finding = result.finding("hang", "candidates", "warning")
    lines = [frame["line"] for suspect in finding["candidates"] for frame in suspect["stack"]]
    assert line_of("tests/programs/long_waits.c", "among") in lines and result.status == 0


@simulated_only
@pytest.mark.parametrize("personality", GPU_PERSONALITIES)
def test_random_programs_with_one_fault(tmp_path, personality):
    for seed in range(1, 17):
        result = random_faults.run_seed(tmp_path / str(seed), personality, seed, LIGHT)
        assert random_faults.judge(result, personality, seed)


@simulated_only
@pytest.mark.parametrize("variant, certainty, count", [(90, "likely", 1), ("fixed", "candidates", STRIDE)])
def test_proven_launches_go_without_events_and_are_suspected_last(run, variant, certainty, count):
    """Launch 90 is a twin if it is faulty, and otherwise proven like the others."""
    result = run(program("faults", "many", variant), simulated(kill_at_launch=90) | {"CLBLAME_BOUNDS": 1})
    launches = launches_of(result.finding("device-fault", certainty))
    assert 90 in launches and len(launches) == count and "--light" not in result.text
