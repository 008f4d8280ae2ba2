"""On a CPU device a fault is a crash: it is reported, and the process dies as it would have."""
import signal
import subprocess

import pytest

from assertions import assert_blames, assert_clean, suspects_of
from e2e import random_faults
from harness import (ANY_CERTAINTY, POCL, each_driver, line_of, needs_pocl, not_on, probe, program,
                     with_stack_of_8_mib, without_rewriter)

pytestmark = [needs_pocl, each_driver, pytest.mark.allows("work-group-size", "likely", "warning")]
FAULTS = "tests/programs/faults.c"


@pytest.mark.parametrize("options", [{}, {"CLBLAME_SYNC": 1}], ids=["plain", "sync"])
@pytest.mark.parametrize("command, source, tag", [
    (probe("far_write"), "probes/far_write.c", "culprit"),
    (probe("bad_access", "read"), "probes/bad_access.c", "culprit"),
    (probe("bad_access", "null"), "probes/bad_access.c", "culprit"),
    (program("faults", "alone"), FAULTS, "bad-launch"),
], ids=["write", "read", "null", "between-others"])
def test_the_running_launch_is_reported(run, command, source, tag, options):
    result = run(command, POCL | options)
    finding = assert_blames(result, "device-fault", source, tag)
    assert finding["symptom"]["signal"] == "SIGSEGV" and "call" not in finding["symptom"]
    assert result.status == -signal.SIGSEGV
    assert options or run(command, POCL, preload=False).status == -signal.SIGSEGV


def test_one_launch_among_ten_thousand(run):
    assert run(program("faults", "many", 2347), POCL).finding("device-fault")["culprit"]["launch"] == 2347


@pytest.mark.parametrize("variant, tag", [("out-of-order", "bad-launch"), ("queues", "lane")])
def test_no_innocent_launch_is_named_where_several_may_run(run, variant, tag):
    finding = run(program("faults", variant), POCL).finding("device-fault", ANY_CERTAINTY)
    assert line_of(FAULTS, tag) in [frame.get("line") for suspect in suspects_of(finding)
                                    for frame in suspect["stack"] if frame.get("file", "").endswith(FAULTS)]


def test_random_programs_with_one_fault(tmp_path):
    certainties = {random_faults.judge(random_faults.run_seed(tmp_path / str(seed), "real", seed),
                                       "real", seed)
                   for seed in range(1, 9)}
    assert "proven" in certainties


@not_on("pocl", "rusticl", reason="it takes no SPIR-V")
def test_a_program_from_spir_v(run, tmp_path):
    bitcode, module = tmp_path / "scatter.bc", tmp_path / "scatter.spv"
    subprocess.run(["clang-14", "-c", "-emit-llvm", "-target", "spir64", "-xcl", "-o", bitcode, "-"],
                   check=True,
                   input=b"kernel void scatter(global float *out, long offset) { out[offset] = 1; }")
    subprocess.run(["llvm-spirv-14", bitcode, "-o", module], check=True)
    result = run(program("from_il"), POCL | {"IL_FILE": module})
    assert_blames(result, "device-fault", "tests/programs/from_il.c")
    assert_clean(run(program("from_il", "fixed"), POCL | {"IL_FILE": module}))


def test_the_source_of_an_upload_is_gone(run):
    result = run(program("freed_source"), POCL)
    finding = assert_blames(result, "pending-transfer", "tests/programs/freed_source.c")
    assert finding["symptom"]["signal"] == "SIGSEGV"
    assert_clean(run(program("freed_source", "fixed"), POCL))


def test_private_arrays_that_overflow_the_stack(run, tmp_path):
    command, source = with_stack_of_8_mib(probe("private_stack")), "probes/private_stack.c"
    foreseen = assert_blames(run(command, POCL), "private-memory", source, "build", "likely")
    unforeseen = assert_blames(run(command, POCL | without_rewriter(tmp_path)), "private-memory", source)
    assert foreseen["symptom"]["signal"] == unforeseen["symptom"]["signal"] == "SIGSEGV"
    assert_clean(run(probe("private_stack", "fixed"), POCL))
