"""Flags, help and explain: all that needs no program and no log."""
import pytest

from e2e.launcher.launching import ERRORS, FLAGS, OPTIONS, RULES, clblame
from harness import ROOT


def test_help_has_every_flag_and_variable_and_fits_a_terminal(tmp_path):
    result = clblame(tmp_path, "--help")
    assert (result.returncode, result.stderr) == (0, "")
    words = result.stdout.replace("=", " ").split()
    assert [flag for flag in FLAGS if f"--{flag}" not in words] == []
    assert [variable for _, variable, _ in OPTIONS if f"({variable}" not in result.stdout] == []
    assert max(map(len, result.stdout.splitlines())) <= 80
    assert clblame(tmp_path, "report", "-h").stdout == result.stdout


def test_the_version_is_the_makefiles(tmp_path):
    name, version = clblame(tmp_path, "--version").stdout.split()
    assert name == "clblame" and f"VERSION := {version}\n" in (ROOT / "Makefile").read_text()


def test_the_page_on_the_command_has_every_flag():
    page = (ROOT / "docs/command-line.md").read_text()
    assert [flag for flag in FLAGS if f"`--{flag}" not in page] == []


@pytest.mark.parametrize("arguments, hint", [
    ("--bound", "did you mean --bounds?"),
    ("-sync", "did you mean --sync?"),
    ("--frobnicate", "unknown option --frobnicate"),
    ("--log", "--log=FILE"),
    ("--json=", "--json=FILE"),
    ("--exitcode=256", "1 to 255"),
    ("--hang-seconds=soon", "a number of seconds"),
    ("--sync=maybe", "1 or 0"),
    ("--color=pink", "auto, always or never"),
    ("--quiet=1", "takes no value"),
    ("--limits=missing.txt", "cannot read missing.txt"),
    ("--suppress=missing.txt", "cannot read missing.txt"),
    ("--log=tmp", "tmp is a folder"),
    ("--json=missing/%p.jsonl", "there is no folder"),
    ("--json=stderr --sarif=out.sarif", "--sarif needs"),
])
def test_a_mistake_is_named_and_nothing_runs(tmp_path, arguments, hint):
    result = clblame(tmp_path, *arguments.split(), "touch", "ran")
    assert (result.returncode, result.stdout) == (2, "")
    assert hint in result.stderr and result.stderr.count("\n") == 1
    assert [path.name for path in tmp_path.rglob("*")] == ["tmp"]


@pytest.mark.parametrize("arguments, hint", [
    ([], "name a program"), (["--sync", "--"], "name a program"), (["report"], "name a JSON log"),
    (["report", "--bounds", "log"], "unknown option --bounds")])
def test_an_incomplete_command(tmp_path, arguments, hint):
    result = clblame(tmp_path, *arguments)
    assert result.returncode == 2 and hint in result.stderr


def test_output_that_cannot_be_written_is_a_failure(tmp_path):
    with open("/dev/full", "w") as full:
        result = clblame(tmp_path, "explain", stdout=full)
    assert result.returncode == 2 and "No space left" in result.stderr


@pytest.mark.parametrize("word", ["-5", "5", "4294967291", "0xFFFFFFFB", "CL_OUT_OF_RESOURCES",
                                  "out_of_resources"])
def test_the_spellings_of_an_error(tmp_path, word):
    result = clblame(tmp_path, "explain", word)
    assert result.returncode == 0 and result.stdout.startswith("CL_OUT_OF_RESOURCES (-5)\n")
    assert "earlier launches" in result.stdout and "\n  local-memory " in result.stdout


def test_a_rule_has_its_meaning_advice_and_codes(tmp_path):
    words = " ".join(clblame(tmp_path, "explain", "constant-memory").stdout.split())
    assert "arguments are too large" in words and "try: declare the argument as global const" in words
    assert "codes: CL_OUT_OF_RESOURCES (-5)" in words


def test_every_rule_and_error_is_explained_and_listed(tmp_path):
    codes, names = zip(*ERRORS)
    result = clblame(tmp_path, "explain", *RULES, *codes, *names)
    titles = [line for line in result.stdout.splitlines() if line and not line.startswith((" ", "Run "))]
    assert titles == RULES + [f"{name} ({code})" for code, name in ERRORS] * 2
    assert result.stdout.count("\n  try: ") == len(titles)
    assert set(clblame(tmp_path, "explain").stdout.split()) >= {*RULES, *codes, *names}


@pytest.mark.parametrize("word, hint", [
    ("local-memroy", "did you mean local-memory?"),
    ("CL_OUT_OF_RESOURCE", "did you mean CL_OUT_OF_RESOURCES?"),
    ("-777", "-777 is not a code"), ("9" * 30, "lists them"), ("", "lists them"),
    ("\x1b[2J" * 9, "\\x1b[2J")])
def test_what_cannot_be_explained(tmp_path, word, hint):
    result = clblame(tmp_path, "explain", word)
    assert (result.returncode, result.stdout) == (2, "") and hint in result.stderr
