"""The harness fails an end-to-end test for a finding that it did not expect, and for nothing else."""
import re
import sys

from harness import ROOT

PREAMBLE = """
import pytest
from assertions import assert_blames
from harness import GPU, probe, program, run_in
ONE, TWO, RACE = probe("api_error"), program("repeats"), probe("kernel_race")
SOURCE = "probes/kernel_race.c"
"""
ALLOWS = '@pytest.mark.allows("api-error")'
# The marker and the body of each test. TWO has two errors of one rule, and RACE a likely warning.
PASSING = [
    ("", 'run(probe("api_error", "fixed"), GPU)'),
    ("", 'run(ONE, GPU).finding("api-error")'),
    ("", 'run(TWO, GPU).claim("api-error", count=2)'),
    ("", 'run(probe("transfer_range"), GPU).finding("transfer-range")'),
    ("", 'assert_blames(run(RACE, GPU), "kernel-race", SOURCE, certainty="likely", severity="warning")'),
    (ALLOWS, "run(TWO, GPU)"),
]
FAILING = [
    ("", "run(ONE, GPU)"),
    ("", "run_in(tmp_path, ONE, GPU)"),
    ("", 'run(ONE, GPU).finding("api-error"), run(ONE, GPU)'),
    ("", 'run(TWO, GPU).finding("api-error")'),
    ("", 'run(ONE, GPU).finding("api-error", "likely")'),
    ("", 'run(ONE, GPU).finding("api-error", severity="note")'),
    ("", 'run(RACE, GPU).finding("kernel-race", severity="warning")'),
    ("", 'run(probe("api_error", "fixed"), GPU).finding("api-error")'),
    (ALLOWS, 'run(probe("api_error", "query"), GPU)'),
    (ALLOWS, "run(RACE, GPU)"),
]


def test_only_unexpected_findings_fail(run, tmp_path):
    cases = PASSING + FAILING
    tests = [f"{marker}\ndef test_{number}(run, tmp_path):\n    {body}\n"
             for number, (marker, body) in enumerate(cases)]
    (tmp_path / "test_cases.py").write_text(PREAMBLE + "".join(tests))
    result = run([sys.executable, "-m", "pytest", "-v", "-p", "conftest", "-p", "e2e.conftest",
                  f"--basetemp={tmp_path / 'runs'}", tmp_path / "test_cases.py"],
                 {"PYTHONPATH": ROOT / "tests"}, preload=False)
    outcomes = re.findall(r"::test_\d+ (PASSED|FAILED)", result.stdout)
    assert outcomes == ["PASSED"] * len(PASSING) + ["FAILED"] * len(FAILING), result.stdout
    assert re.findall(r"(?m)^E +(\w+Error)", result.stdout) == ["AssertionError"] * 5
    assert "has not claimed:\nerror[api-error]: clCreateBuffer returned" in result.stdout
