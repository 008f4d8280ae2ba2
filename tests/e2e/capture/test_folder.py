"""The folder is private, and nothing that exists is harmed. A capture that fails leaves the program alone."""
import os
import stat

import pytest


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def assert_refused(captured, reason):
    assert captured.run.status == 0
    assert "launch 1 was not captured" in captured.run.stderr and reason in captured.run.stderr


def test_it_is_private_and_says_what_it_holds(capture):
    captured = capture("data", "twice", into="my capture", before=["sh", "-c", 'umask 0; exec "$@"', "sh"])
    assert mode(captured.folder) == 0o700
    assert {mode(path) for path in captured.folder.iterdir()} == {0o600}
    assert "HOLDS THE PROGRAM'S DATA" in captured.readme
    assert f"is captured in {captured.folder}" in captured.run.stderr
    assert all(path.name in captured.readme for path in captured.folder.glob("*.*"))


def test_an_empty_folder_is_taken(capture, tmp_path):
    (tmp_path / "empty").mkdir(mode=0o755)
    captured = capture("data", "twice", into=f"{tmp_path}/empty/")
    assert mode(tmp_path / "empty") == 0o700 and "launch 1" in captured.readme


def test_each_process_can_have_its_own(capture):
    captured = capture("data", "twice", into="capture.%p")
    assert (captured.home / f"capture.{captured.run.summary['pid']}" / "README").exists()


def test_nothing_is_overwritten(capture, tmp_path):
    (tmp_path / "used").mkdir()
    (tmp_path / "precious").write_text("mine")
    (tmp_path / "used" / "replay.c").symlink_to(tmp_path / "precious")
    assert_refused(capture("data", "twice", into=f"{tmp_path}/used"), "not empty")
    assert_refused(capture("data", "twice", into=f"{tmp_path}/precious"), "not a folder")
    assert os.listdir(tmp_path / "used") == ["replay.c"] and (tmp_path / "precious").read_text() == "mine"


@pytest.mark.parametrize("ending", ["", "/", "/."])
def test_a_link_is_not_followed(capture, tmp_path, ending):
    (tmp_path / "target").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "target")
    assert_refused(capture("data", "twice", into=f"{tmp_path}/link{ending}"), "symbolic link")
    assert os.listdir(tmp_path / "target") == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_the_folder_of_another_user(capture, tmp_path):
    (tmp_path / "theirs").mkdir()
    os.chown(tmp_path / "theirs", 12345, -1)
    assert_refused(capture("data", "twice", into=f"{tmp_path}/theirs"), "another user")


def test_a_missing_parent(capture):
    assert_refused(capture("data", "twice", into="absent/capture"), "the folder above it does not exist")


def test_a_limit_on_file_sizes_does_not_end_the_program(capture):
    captured = capture("data", "large", before=["prlimit", f"--fsize={19 << 20}"])
    assert captured.run.status == 0
    [gap] = captured.gaps
    assert "the contents of buffer" in gap and "ulimit -f" in gap
