"""Holds the test driver to what docs/drivers.md records of NVIDIA. The library is not loaded here."""
import signal
import subprocess

import pytest

from harness import printed, probe, program, simulated, simulated_only

pytestmark = simulated_only

DEAD = "-9999"


@pytest.fixture
def bare(run):
    return lambda command, **settings: run(command, simulated(**settings), preload=False)


@pytest.mark.parametrize("arguments, settings, failure", [
    ("far_write", {}, "clEnqueueReadBuffer returned -5"),
    ("ray_tracer", {}, "clFinish returned -36"),
    ("bad_access read", {}, "clWaitForEvents returned -9999"),
    ("bad_access null", {}, "clWaitForEvents returned -9999"),
    ("bad_access local", {}, "clWaitForEvents returned -9999"),
    ("bad_access misaligned", {}, "clWaitForEvents returned -9999"),
    ("private_memory", {}, "clEnqueueTask returned -5"),
    ("image_format", {}, "clEnqueueTask returned -5"),
    ("heavy_kernel heavy", {}, "clEnqueueNDRangeKernel returned -5"),
    ("released_object argument", {}, "clEnqueueTask returned -38"),
    ("kernel_name", {}, "clCreateKernel returned -46"),
    ("kernel_name", {"any_kernel_name": 1}, "clEnqueueTask returned -5"),
    ("constant_memory", {"strict_constant": 1}, "clEnqueueTask returned -5"),
    ("image_count samplers", {"samplers": 3}, "clEnqueueTask returned -5"),
    ("overcommit", {"memory": 64 << 20}, "clEnqueueReadBuffer returned -4"),
    ("countdown 30", {"time_limit": 0.5}, "clEnqueueReadBuffer returned -5"),
    ("far_write fixed", {"kill_at_launch": 1}, "clEnqueueReadBuffer returned -5"),
    ("far_write fixed", {"refuse_read": 1}, "clEnqueueReadBuffer returned -5"),
])
def test_where_a_mistake_shows(bare, arguments, settings, failure):
    result = bare(probe(*arguments.split()), **settings)
    assert (result.status, result.stderr.splitlines()[-1]) == (1, failure)


@pytest.mark.parametrize("command", [
    program("driver_answers", "near-overruns"), probe("constant_memory"), probe("overcommit"),
], ids=["near-overruns", "large-constant", "untouched-buffers"])
def test_mistakes_that_show_nowhere(bare, command):
    assert bare(command).status == 0


def test_a_light_kernel_runs_with_more_than_its_stated_group_size(bare):
    result = bare(probe("heavy_kernel", "light"))
    assert (result.status, printed(result)["limit"], printed(result)["size"]) == (0, "256", "1024")


def test_exactly_the_local_limit_is_refused_and_the_device_lives(bare):
    result = bare(program("driver_answers", "local-memory"))
    said = printed(result)
    assert (result.status, said["unset"], said["full"], said["full_launch"]) == (0, "1", "49156", "-5")


def test_limits(bare):
    assert printed(bare(program("driver_answers", "limits"))) == {
        "device": "Simulated GPU", "is_gpu": "1", "memory": "150109880320", "local_memory": "49152",
        "constant_memory": "65536", "group_size": "1024", "time_limit": "0"}
    small = printed(bare(program("driver_answers", "limits"), local_memory=1024, group_size=64, time_limit=2))
    assert (small["local_memory"], small["group_size"], small["time_limit"]) == ("1024", "64", "1")


def test_argument_information_needs_the_build_option(bare):
    plain = printed(bare(program("program_queries", "other")))
    assert (plain["options"], plain["argument_info"]) == ("-DUNUSED=1", "-19")
    bare_build = printed(bare(program("program_queries", "none")))
    assert (bare_build["options"], bare_build["argument_info"]) == ("", "-19")
    assert printed(bare(program("program_queries", "asked")))["argument"] == "cells"


def test_a_healthy_device_tells_the_truth(bare):
    said = printed(bare(program("driver_answers", "statuses")))
    assert (said["gated"], said["started"], said["waited"], said["took_time"]) == ("3", "1", "0", "1")


@pytest.mark.parametrize("variant, waits", [
    ("alone", ["0"] * 3 + [DEAD] * 3),
    ("out-of-order", ["0"] * 3 + [DEAD] * 3),
    ("older", [DEAD] * 6),
])
def test_evidence_after_the_fourth_of_six_launches_faults(bare, variant, waits):
    said = printed(bare(program("driver_evidence", variant)))
    assert said["waits"].split() == waits
    assert said["statuses"].split() == said["profiles"].split() == [DEAD] * 6
    assert said["callbacks"].split() == ["0"] * 6
    assert said["marks"] == "1 2 3 0 0 0"


def test_the_device_is_dead_for_every_context(bare):
    said = printed(bare(program("driver_evidence", "alone")))
    assert (said["finish"], said["later_launch"], said["new_context"]) == ("-36", "0", DEAD)
    assert (said["foreign_read"], said["foreign_data"]) == ("-5", "-1")
    assert "CL_COMMAND_READ_BUFFER" in said["context_callback"]


def test_a_driver_that_hangs_once_dead(bare):
    result = bare(program("driver_evidence", "hang"), hang_when_dead=1)
    assert (result.status, printed(result)["finish"]) == (-signal.SIGALRM, "-36")
    assert "statuses" not in printed(result)


def test_a_cancelled_command_leaves_the_device_alive(bare):
    result = bare(program("user_events", "cancelled", "fixed"))
    assert (result.status, printed(result)["wait"]) == (0, "-14")


@pytest.mark.parametrize("variant, status", [("own", -signal.SIGSEGV), ("callback", -signal.SIGSEGV),
                                             ("handler-before", 0)])
def test_a_crash_of_the_host_is_not_caught(bare, variant, status):
    assert bare(program("crashes", variant)).status == status


@pytest.mark.parametrize("runtime", ["libasan.so", "libtsan.so"])
def test_a_fault_is_caught_under_a_sanitizer(run, runtime):
    path = subprocess.check_output(["cc", f"-print-file-name={runtime}"], text=True).strip()
    if path == runtime:
        pytest.skip(f"{runtime} is not installed")
    quiet = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "report_bugs=0"}
    result = run(probe("far_write"), simulated() | quiet | {"LD_PRELOAD": path}, preload=False)
    assert (result.status, result.stderr) == (1, "clEnqueueReadBuffer returned -5\n")
