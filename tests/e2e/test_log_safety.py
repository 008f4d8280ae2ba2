"""Trouble with the logs never reaches the program, and the logs never reach what is not theirs."""
import stat

import pytest

from harness import assert_at
from programs.hosts.support import HOSTS, ON_MOCK, TRACE, compare

HOST = HOSTS / "descriptors"
TO_STDERR = {"CLBLAME_LOG": "stderr"}

each_destination = pytest.mark.parametrize("destination", [{}, TO_STDERR], ids=["file", "stderr"])


def survive(run, variant, extra=None):
    return compare(run, [HOST, *variant], ON_MOCK, extra, expect=["survived"])


def assert_logged_the_mistakes(result):
    result.claim("kernel-name", count=3)


@each_destination
@pytest.mark.parametrize("first", [3, 2], ids=["above-stderr", "stderr-too"])
def test_reused_descriptors_are_neither_read_nor_written(run, first, destination):
    result = compare(run, [HOST, "reuse", first], ON_MOCK, TRACE | destination,
                     expect=["descriptors checked"])
    assert "touched" not in result.stdout
    # The logs go on, and so do symbols, whose files were closed as well.
    last = result.claim("kernel-name", count=8)[-1]
    assert_at(last["culprit"], "tests/programs/hosts/descriptors.c", "descend")
    assert result.summary["launches"] == 8


@each_destination
@pytest.mark.parametrize("variant", ["closed-stderr", "broken-stderr"])
def test_without_a_working_stderr(run, variant, destination):
    result = survive(run, [variant], destination)
    assert_logged_the_mistakes(result)
    assert result.summary["launches"] == 3


@pytest.mark.sanitize
@pytest.mark.parametrize("path", ["/dev/full", "no/such/folder/log", "/proc/clblame.log", "."])
def test_one_log_goes_on_when_the_other_cannot_be_written(run, path):
    assert_logged_the_mistakes(survive(run, ["umask"], {"CLBLAME_LOG": path}))
    assert "error[kernel-name]" in survive(run, ["umask"], {"CLBLAME_JSON": path}).text


def test_a_log_that_fails_is_mentioned_once(run):
    result = survive(run, ["umask"], TRACE | {"CLBLAME_JSON": "/dev/full"})
    assert result.stderr.count("cannot write /dev/full") == 1


@pytest.mark.parametrize("size", [0, 700])
def test_a_limit_on_file_size(run, tmp_path, size):
    # Under another name, because the harness expects whole records.
    logs = {"CLBLAME_LOG": tmp_path / "cut.log", "CLBLAME_JSON": tmp_path / "cut.jsonl"}
    survive(run, ["file-size", size], TRACE | logs)
    assert all(log.stat().st_size <= size for log in logs.values())


@pytest.mark.allows("kernel-name")
@pytest.mark.parametrize("variant", ["lost-folder", "no-descriptors"])
def test_errors_reach_stderr_when_no_log_can_be_created(run, variant):
    assert "kernel-name" in survive(run, [variant]).stderr


def test_logs_are_private_whatever_the_umask(run, tmp_path):
    assert_logged_the_mistakes(survive(run, ["umask"]))
    modes = {log.suffix: stat.S_IMODE(log.stat().st_mode) for log in tmp_path.glob("*/clblame.*")}
    assert modes == {".log": 0o600, ".jsonl": 0o600}


@pytest.mark.parametrize("contents", ["precious\n", None], ids=["to-a-file", "dangling"])
def test_the_default_name_is_not_opened_through_a_link(run, tmp_path, contents):
    target = tmp_path / "target"
    if contents:
        target.write_text(contents)
    result = survive(run, ["link", target])
    assert (target.read_text() if target.exists() else None) == contents
    assert_logged_the_mistakes(result)
