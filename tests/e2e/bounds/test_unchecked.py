"""The summary of what was not checked, and CLBLAME_REQUIRE_CHECKED."""
import shlex

import pytest

from e2e.bounds.support import ALWAYS_TWINS, BUILDS, CHECKED, LAUNCHES, PUT
from e2e.launcher.launching import clblame, write_log
from harness import POCL, VENDORS

ON_POCL = POCL | {"OCL_ICD_VENDORS": VENDORS, "OCL_ICD_FILENAMES": None}
REQUIRED = POCL | {"CLBLAME_REQUIRE_CHECKED": 1}
GOOD = [LAUNCHES, "correct"]
NO_LAUNCH = [BUILDS]
# Only PoCL knows this function, so the rewriter refuses the source.
UNPARSED = ["options", "-DINDEX=_cl_abs(1)", "source", PUT, "build", "all"]
ONE_OF_THREE = [BUILDS, *UNPARSED, "launch", 0, "launch", 0,
                "options", "-DINDEX=1", "source", PUT, "build", "all", "launch", 0]
WITH_GAP = [BUILDS, "options", "-DINDEX=(int[]){4,5}[cells[0]]", "source", PUT, "build", "all", "launch", 0]
TWO_MISSED = '  2 launches of "put" ran unchecked: its source could not be rewritten'


def script(*commands):
    """Runs them all, and drops their statuses."""
    return ["sh", "-c", "".join(shlex.join(map(str, command)) + "; " for command in commands) + "true"]


@pytest.mark.sanitize
def test_summary_groups_launches_by_reason(run):
    result = run(ONE_OF_THREE, POCL | CHECKED)
    summary = result.summary
    assert (result.status, summary["checked_launches"], summary["unchecked_launches"]) == (0, 1, 2)
    assert [(group["launches"], group["kernels"]) for group in summary["unchecked"]] == [(2, ["put"])]
    assert result.text.splitlines()[-1].startswith(TWO_MISSED)


def test_launch_that_the_driver_refuses_has_not_run_unchecked(run):
    result = run([LAUNCHES, "wrong_launch"], POCL | CHECKED)
    assert result.claim("kernel-arg") and result.claim("work-size")
    assert (result.summary["launches"], result.summary["unchecked"]) == (2, [])


def test_launch_whose_results_never_came_counts_as_unchecked(run):
    result = run([LAUNCHES, "children"], REQUIRED | ALWAYS_TWINS)
    assert (result.status, result.summary["checked_launches"]) == (1, 0)
    assert "the program ended before the results" in result.summary["unchecked"][0]["reason"]


@pytest.mark.parametrize("command, env, status, words", [
    (GOOD, {}, 0, ""), (WITH_GAP, {}, 0, ""), (NO_LAUNCH, {}, 1, "there was no launch"),
    (ONE_OF_THREE, {"CLBLAME_EXITCODE": 9}, 9, TWO_MISSED.strip())])
def test_requirement_with_a_plain_preload(run, command, env, status, words):
    result = run(command, REQUIRED | env)
    assert (result.status, bool(result.stderr)) == (status, bool(words)) and words in result.stderr


@pytest.mark.parametrize("command, status, words", [
    (script(NO_LAUNCH, GOOD), 0, "(accesses checked in 1)"),
    (["sh", "-c", f"{BUILDS} && {LAUNCHES} correct"], 0, "(accesses checked in 1)"),
    (NO_LAUNCH, 1, "there was no launch"), (["true"], 1, "there was no launch"),
    (["sh", "-c", "exit 7"], 7, "there was no launch"),
    (script(GOOD, ONE_OF_THREE), 1, "not every launch was checked"),
    (script(GOOD, [BUILDS, *UNPARSED, "launch", 0, "sh", "kill -KILL $PPID"]), 1, '1 launch of "put" ran')])
def test_launcher_judges_all_processes_together(tmp_path, command, status, words):
    result = clblame(tmp_path, "--require-checked", *command, env=ON_POCL)
    assert result.returncode == status and words in result.stderr, result.stderr


def test_quiet_run_and_report_end_with_what_was_missed(tmp_path):
    command = script(ONE_OF_THREE, ONE_OF_THREE, WITH_GAP, WITH_GAP)
    result = clblame(tmp_path, "--quiet", "--bounds", "--json=log.jsonl", *command, env=ON_POCL)
    totals, launches, places = result.stderr.splitlines()
    assert result.returncode == 0 and totals.endswith("8 launches (accesses checked in 4)")
    assert launches.startswith(TWO_MISSED.replace("2", "4"))
    assert places.startswith("  1 place in checked programs was not checked: <source>:1: ")
    report = clblame(tmp_path, "report", "--quiet", "log.jsonl")
    assert (report.returncode, report.stdout) == (0, result.stderr)
    assert clblame(tmp_path, "report", "--require-checked", "--exitcode=9", "log.jsonl").returncode == 9


def test_quiet_run_is_silent_when_all_was_checked(tmp_path):
    result = clblame(tmp_path, "--quiet", "--require-checked", "--json=log.jsonl", *GOOD, env=ON_POCL)
    assert (result.returncode, result.stderr) == (0, "")
    assert clblame(tmp_path, "report", "--require-checked", "log.jsonl").returncode == 0


@pytest.mark.parametrize("fields, line", [
    ({}, "2 launches ran unchecked: its process ran without --bounds"),
    ({"checked_launches": 1}, "1 launch ran unchecked: the notices of the log say why"),
    ({"checked_launches": 2, "unchecked": [None, {"check": "races", "reason": "no\x1broom", "launches": 2}]},
     "2 launches ran without --races: no\\x1broom")])
def test_report_of_other_logs(tmp_path, fields, line):
    log = write_log(tmp_path / "log.jsonl", {"type": "summary", "launches": 2} | fields, ended=False)
    result = clblame(tmp_path, "report", "--require-checked", log)
    assert (result.returncode, result.stdout.splitlines()[-1].strip()) == (1, line)
