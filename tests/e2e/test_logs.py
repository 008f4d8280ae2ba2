"""Where the logs go, what they hold besides findings, and how the options are read."""
import re
import shutil
import socket

import pytest

from assertions import assert_clean, assert_mentions
from harness import GPU, assert_at, on_both, printed, probe, program, sanitize

CORRECT = probe("api_error", "fixed")
FAULTY = probe("api_error")

pytestmark = pytest.mark.allows("api-error")


@sanitize
def test_a_log_has_a_header_the_device_and_a_summary(run):
    result = run(probe("far_write", "fixed"), GPU | {"CLBLAME_HANG_SECONDS": 4321})
    assert (result.records[0]["type"], result.records[-1]["type"]) == ("header", "summary")
    assert {record["schema"] for record in result.records} == {1}
    assert any(printed(result)["device"] in record.values() for record in result.of_type("device"))
    assert_mentions(result, "far_write", printed(result)["device"], 4321)
    counts = [result.summary[name] for name in ("errors", "warnings", "notes", "suppressed", "launches")]
    assert counts == [0, 0, 0, 0, 1]
    assert result.stderr == ""


def test_a_process_with_no_opencl_call_leaves_no_file(run, tmp_path):
    result = run(probe("api_error", "no-such-variant"), GPU)
    assert result.status == 2
    assert list(tmp_path.glob("*/*")) == []


def test_an_error_gets_one_line_on_stderr_that_points_to_the_log(run, tmp_path):
    result = run(FAULTY, GPU)
    [log] = tmp_path.glob("*/clblame.api_error.*.log")
    [pointer] = [line for line in result.stderr.splitlines() if line != "clCreateBuffer returned -30"]
    assert log.name in pointer and "api-error" in pointer


def test_patterns_in_the_names(run, tmp_path):
    run(FAULTY, GPU | {"CLBLAME_LOG": "%e-%h-%p.txt", "CLBLAME_JSON": tmp_path / "%p.%e.json"})
    [text] = tmp_path.glob("*/*.txt")
    named = re.fullmatch(rf"api_error-{re.escape(socket.gethostname())}-(\d+)\.txt", text.name)
    assert named and "api-error" in text.read_text()
    assert "api-error" in (tmp_path / f"{named[1]}.api_error.json").read_text()


def test_json_is_off_by_default(run, tmp_path):
    run(FAULTY, GPU | {"CLBLAME_JSON": None})
    assert [path.suffix for path in tmp_path.glob("*/*")] == [".log"]


def test_the_log_on_stderr(run):
    result = run(FAULTY, GPU | {"CLBLAME_LOG": "stderr"})
    assert result.text == "" and "api_error.c:" in result.stderr


@sanitize
def test_a_log_that_cannot_be_opened_falls_back_to_stderr(run):
    result = run(FAULTY, GPU | {"CLBLAME_LOG": "no/such/folder/out.log"})
    assert result.stderr.count("no/such/folder/out.log (No such file") == 1
    assert "api_error.c:" in result.stderr and result.status == 1


@pytest.mark.parametrize("value, traced", [("1", True), ("YES", True), ("On", True), ("true", True),
                                           ("0", False), ("no", False), ("OFF", False), ("False", False)])
def test_the_words_for_a_switch(run, value, traced):
    result = run(CORRECT, GPU | {"CLBLAME_TRACE": value})
    assert bool(result.of_type("call")) == traced
    assert result.notices == []


@pytest.mark.parametrize("name, value, hint", [
    pytest.param("CLBLAME_SYNK", "1", "CLBLAME_SYNC", marks=sanitize),
    ("CLBLAME_SYNC", "maybe", "maybe"),
    ("CLBLAME_HANG_SECONDS", "-1", "-1"),
    ("CLBLAME_HANG_SECONDS", "5 minutes", "5 minutes"),
    ("CLBLAME_EXITCODE", "256", "255"),
])
def test_a_bad_option_gets_one_line(run, name, value, hint):
    result = run(CORRECT, GPU | {name: value})
    [notice] = result.notices
    assert name in notice and hint in notice and "\n" not in notice
    assert_clean(result)


@sanitize
def test_a_repeated_failure_is_one_report_with_a_count(run):
    result = run(program("repeats"), GPU)
    often, once = result.findings
    assert_at(often["culprit"], "tests/programs/repeats.c", "often")
    assert_at(once["culprit"], "tests/programs/repeats.c", "once")
    assert_mentions(result, 57)


@on_both
@pytest.mark.parametrize("options", ["none", "empty", "other", "asked"])
def test_the_added_build_option_does_not_show(run, device, options):
    result = run(program("program_queries", options), device)
    assert result.stdout == run(program("program_queries", options), device, preload=False).stdout
    assert (result.status, result.errors) == (0, []) and result.summary["calls"] > 0
    result.allow("api-error", severity="note")


@sanitize
def test_odd_characters_cannot_break_or_forge_a_record(run):
    result = run(program("odd_names", "strange"), GPU)
    finding = result.finding("kernel-name")
    assert 'a"b\\c' in finding["message"] and "%s%n" in finding["message"]
    assert finding["culprit"]["stack"][0]["file"].endswith('odd "folder"/na\u00efve\\%s.c')
    assert "\x1b" not in result.text and "\nerror[forged]" not in result.text


@sanitize
def test_a_very_long_name(run):
    result = run(program("odd_names", "long"), GPU)
    assert "kkkkkkkk" in result.finding("kernel-name")["message"]
    assert (result.status, result.summary["errors"]) == (0, 1)


def test_a_program_with_an_odd_name(run, tmp_path):
    program = shutil.copy(FAULTY[0], tmp_path / 'my "solver" %p \u00e9')
    assert_at(run([program], GPU).finding("api-error")["culprit"], "probes/api_error.c", "flags")
