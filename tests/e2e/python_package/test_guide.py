"""Runs the walks of docs/guide.md: each command, in order, must print the lines that follow it there."""
import re
import shutil

import pytest

from e2e.python_package.support import call
from harness import BUILD, GPU, ROOT

WALKS = dict(re.findall(r"(?ms)^## (A .*?)\n(.*?)(?=^## |\Z)", (ROOT / "docs/guide.md").read_text()))


def steps_of(walk):
    blocks = "".join(re.findall(r"(?ms)^```\n(\$ .*?)^```", walk))
    return [(step.splitlines()[0], step.splitlines()[1:]) for step in re.split(r"(?m)^\$ ", blocks)[1:]]


def test_there_are_three():
    assert len(WALKS) == 3 and all(map(steps_of, WALKS.values()))


@pytest.mark.parametrize("title", WALKS)
def test_walk(python, tmp_path, monkeypatch, title):
    """Three dots stand for any text."""
    if "C program" in title:
        (tmp_path / "build").symlink_to(BUILD)
        for name, value in GPU.items():
            monkeypatch.setenv(name, value)
    else:
        shutil.copytree(ROOT / "examples/rows", tmp_path, dirs_exist_ok=True)
        monkeypatch.setenv("PYOPENCL_CTX", "portable")
    for command, lines in steps_of(WALKS[title]):
        shown = call(python, tmp_path, "-c", "import os, sys; os.execlp('sh', 'sh', '-c', sys.argv[1])",
                     command)
        rest = iter(shown.stdout.splitlines())
        for line in lines:
            pattern = ".*".join(map(re.escape, line.split("...")))
            is_shown = line.strip() == "..." or any(re.fullmatch(pattern, one) for one in rest)
            assert is_shown, (line, shown.stdout)
