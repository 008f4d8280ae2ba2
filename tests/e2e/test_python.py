"""A Python program's findings point at its own file and line."""
import os
import re
import sys
from pathlib import Path

import pytest

from harness import ROOT, line_of
from programs.hosts.support import MOCK, ON_MOCK, compare

CTYPES_HOST = "tests/programs/hosts/ctypes_host.py"
PYOPENCL_HOST = "tests/programs/hosts/pyopencl_host.py"
OLDEST = (3, 9)


def interpreters():
    """Every CPython on PATH or in pyenv, with its version."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [Path(sys.executable).parent, *map(Path, os.get_exec_path()), *pyenv.glob("versions/*/bin")]
    paths = {path.resolve() for folder in folders if folder.name != "shims"
             for path in folder.glob("python[23].*")}
    named = [(re.fullmatch(r"python(\d)\.(\d+)m?", path.name), path) for path in sorted(paths)]
    return [pytest.param(path, (int(name[1]), int(name[2])), id=path.name) for name, path in named if name]


def places(stack):
    return [(Path(frame.get("file", "")).name, frame.get("line"), frame.get("function")) for frame in stack]


def place(source, tag, function):
    return (Path(source).name, line_of(source, tag), function)


def misspelt_kernels(run, python, calling):
    """The stacks of the two mistakes of the ctypes host."""
    if run([python, "-c", "import ctypes"], preload=False).status != 0:
        pytest.skip(f"{python} was built without ctypes")
    result = compare(run, [python, ROOT / CTYPES_HOST, MOCK, calling], ON_MOCK,
                     expect=["code -46", "thread done"])
    return [places(error["culprit"]["stack"]) for error in result.allow("kernel-name")]


@pytest.mark.parametrize("python, version", interpreters())
def test_known_versions_get_python_frames_and_others_native_ones(run, python, version):
    stacks = misspelt_kernels(run, python, "PyDLL")
    if version >= OLDEST:
        on_main, on_thread = stacks
        assert on_main[:2] == [place(CTYPES_HOST, "misspell", "misspell"), place(CTYPES_HOST, "main", "main")]
        assert on_thread[0] == place(CTYPES_HOST, "thread", "misspell_on_thread")
    else:
        assert stacks and all(stacks)
        assert not any(file.endswith(".py") for stack in stacks for file, _, _ in stack)


@pytest.mark.parametrize("python, version", interpreters())
def test_calls_without_the_gil_are_safe(run, python, version):
    stacks = misspelt_kernels(run, python, "CDLL")
    assert stacks and all(stacks), version


def pyopencl_mistake(run, mistake, code):
    return compare(run, ["/usr/bin/python3", ROOT / PYOPENCL_HOST, mistake], expect=[f"code {code}"])


@pytest.mark.parametrize("mistake, code, rule", [
    ("huge_buffer", -61, "buffer-size"),
    ("huge_group", -54, "work-group-size"),
    ("long_read", -30, "transfer-range"),
    ("still_mapped", 0, "transfer-range"),
])
def test_the_first_frame_under_pyopencl_is_the_users(run, mistake, code, rule):
    result = pyopencl_mistake(run, mistake, code)
    assert places(result.finding(rule)["culprit"]["stack"])[0] == place(PYOPENCL_HOST, mistake, mistake)
    assert f"pyopencl_host.py:{line_of(PYOPENCL_HOST, mistake)}" in result.text
