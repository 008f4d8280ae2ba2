"""What steers a run: suppressions, the exit status, the trap, the trace and the public header."""
import os
import signal
import subprocess

import pytest

from assertions import assert_mentions
from harness import BUILD, GPU, ROOT, assert_at, printed, probe, program, sanitize

REPEATS = program("repeats")

pytestmark = pytest.mark.allows("api-error")
may_race = pytest.mark.allows("kernel-race", "likely", "warning")


@pytest.fixture
def suppressing(tmp_path):
    def environment(text):
        (tmp_path / "suppressions").write_bytes(text.encode())
        return GPU | {"CLBLAME_SUPPRESS": tmp_path / "suppressions"}

    return environment


def functions_blamed(result):
    return [finding["culprit"]["stack"][0]["function"] for finding in result.findings]


@pytest.mark.parametrize("text, left", [
    ("api-error", []),
    ("*\n", []),
    ("leak\n", ["fail_often", "fail_once"]),
    ("# Known, and harmless.\r\n\r\n  api-error function=*_often\r\n", ["fail_once"]),
    ("* module=*repeats\n", []),
    ("* module=libother*\n", ["fail_often", "fail_once"]),
    ("api-error module=*repeats function=fail_onc?\n", ["fail_often"]),
    ("api-error kernel=scale\n", ["fail_often", "fail_once"]),
])
def test_a_suppression(run, suppressing, text, left):
    result = run(REPEATS, suppressing(text))
    assert functions_blamed(result) == left
    assert (result.summary["suppressed"] > 0) == (len(left) < 2)
    assert (result.summary["errors"] > 0) == bool(left)
    assert result.notices == []


@may_race
@pytest.mark.parametrize("pattern, suppressed", [("sca*", 1), ("copy", 0)])
def test_a_suppression_by_kernel(run, suppressing, pattern, suppressed):
    result = run(probe("kernel_race"), suppressing(f"kernel-race kernel={pattern}\n"))
    assert (result.summary["suppressed"], len(result.findings)) == (suppressed, 1 - suppressed)


@sanitize
def test_a_bad_line_is_reported_with_its_number_and_the_rest_apply(run, suppressing):
    lines = ["#"] * 40 + ["no-such-rule", "api-error colour=red", "api-error function=fail_once"]
    result = run(REPEATS, suppressing("\n".join(lines)))
    first, second = result.notices
    assert "41" in first and "no-such-rule" in first
    assert "42" in second and "colour" in second
    assert functions_blamed(result) == ["fail_often"]


def test_a_missing_file_of_suppressions(run):
    result = run(REPEATS, GPU | {"CLBLAME_SUPPRESS": "absent.txt"})
    [notice] = result.notices
    assert "absent.txt" in notice and len(result.errors) == 2


@may_race
@pytest.mark.allows("device-fault")
@pytest.mark.parametrize("command, status", [
    (REPEATS, 42), (program("repeats", 3), 3), (program("repeats", "fixed"), 0), (probe("kernel_race"), 0),
    (program("faults", "ignores-errors"), 42),
], ids=["error", "own-status", "correct", "warning", "dead-device"])
def test_the_exit_status(run, command, status):
    result = run(command, GPU | {"CLBLAME_EXITCODE": 42})
    assert (result.status, result.records[-1]["type"]) == (status, "summary")


def test_the_exit_status_costs_no_buffered_output(run):
    assert printed(run(REPEATS, GPU | {"CLBLAME_EXITCODE": 42}))["failures"] == "58"


def test_the_exit_status_is_untouched_by_default_and_by_suppressed_errors(run, suppressing):
    assert run(REPEATS, GPU).status == 0
    assert run(REPEATS, suppressing("api-error") | {"CLBLAME_EXITCODE": 42}).status == 0


def test_the_trap_comes_after_the_first_error_is_written(run):
    result = run(REPEATS, GPU | {"CLBLAME_BREAK": 1})
    assert result.status == -signal.SIGTRAP
    [finding] = result.findings
    assert_at(finding["culprit"], "tests/programs/repeats.c", "often")


@may_race
def test_a_warning_does_not_trap(run):
    result = run(probe("kernel_race"), GPU | {"CLBLAME_BREAK": 1})
    assert (result.status, result.summary["warnings"]) == (0, 1)


@sanitize
def test_the_trace_has_the_programs_calls_and_no_others(run):
    result = run(probe("far_write"), GPU | {"CLBLAME_TRACE": 1})
    result.claim("device-fault")
    calls = [(record["call"], record["code"]) for record in result.of_type("call")]
    assert calls[-8:] == [("clCreateProgramWithSource", 0), ("clBuildProgram", 0), ("clCreateKernel", 0),
                          ("clCreateBuffer", 0), ("clSetKernelArg", 0), ("clSetKernelArg", 0),
                          ("clEnqueueNDRangeKernel", 0), ("clEnqueueReadBuffer", -5)]
    assert len(calls) == result.summary["calls"]
    assert any(all(word in line for word in ("clCreateBuffer", "CL_MEM_WRITE_ONLY", "4096"))
               for line in result.text.splitlines())


@pytest.fixture(scope="module", params=[("CC", "cc", "c", "c99"), ("CXX", "c++", "c++", "c++11")],
                ids=["c", "c++"])
def annotated(request, tmp_path_factory):
    """A program that includes the public header, and is not linked with the library."""
    variable, compiler, language, standard = request.param
    program = tmp_path_factory.mktemp("header") / "annotated"
    subprocess.run([*os.environ.get(variable, compiler).split(), f"-std={standard}", "-Wall", "-Wextra",
                    "-Werror", "-g", "-DCL_TARGET_OPENCL_VERSION=300", "-Iinclude", "-Iprobes",
                    "-x", language, "tests/programs/annotated.c", "-x", "none", BUILD / "obj/probes/probe.o",
                    "-o", program, "-lOpenCL"], cwd=ROOT, check=True)
    return [program]


def test_the_header_with_the_library(run, annotated):
    result = run(annotated, GPU)
    said = printed(result)
    assert (said["active"], said["findings_before"], said["findings"], said["errors"]) == ("1", "0", "2", "1")
    assert result.finding("transfer-range")["phase"] == "second pass"
    result.claim("api-error", severity="note")
    assert_mentions(result, "particle positions", "second pass")


def test_the_header_without_the_library(run, annotated):
    result = run(annotated, GPU, preload=False)
    said = printed(result)
    assert (result.status, said["active"], said["findings"], said["errors"]) == (0, "0", "0", "0")
