"""clblame.enable() in a script and in a notebook, and the ways to install the package."""
import signal
import subprocess
import sys

import pytest

from e2e.python_package.support import call, environment, make_project
from harness import ROOT

SCRIPT = '''import clblame
clblame.enable(bounds=True, log=False)
import host
host.put(0)
assert clblame.findings() == []
host.put(4)
clblame.enable(bounds=True)
[finding] = clblame.findings()
print(finding.rule, finding.access.location, finding.access.offset, finding.culprit.stack[1].line)
try:
    clblame.enable(races=True)
except clblame.TooLateError as error:
    print(error)
'''


def assert_script_finds_it(python, folder, *command):
    make_project(folder)
    (folder / "script.py").write_text(SCRIPT)
    found, refusal = call(python, folder, *command, "script.py").stdout.splitlines()[:2]
    assert found == f"out-of-bounds {folder}/far/away/from/here/put.cl:3 16 6" and "too late" in refusal


@pytest.mark.parametrize("preloaded", [False, True])
def test_in_a_script(python, tmp_path, preloaded):
    assert_script_finds_it(python, tmp_path, *(["-m", "clblame", "--", python] if preloaded else []))


@pytest.mark.parametrize("code, words", [
    ("import pyopencl; clblame.enable()", "TooLateError: clblame was enabled too late"),
    ("clblame.enable(bonds=True)", "did you mean --bounds?"),
    ("clblame.enable(hang_seconds='soon')", "expected a number of seconds"),
    ("clblame.findings()", "call clblame.enable()"),
])
def test_a_mistake_is_an_exception(python, tmp_path, code, words):
    assert words in call(python, tmp_path, "-c", f"import clblame; {code}").stdout.splitlines()[-1]


def test_the_command_does_not_pass_on_pythons_ignored_signals(python, tmp_path):
    command = python.with_name("clblame")
    status = call(command, tmp_path, "--quiet", "grep", "SigIgn", "/proc/self/status").stdout
    assert not int(status.split()[1], 16) >> (signal.SIGPIPE - 1) & 1


def test_a_notebook_shows_a_finding_under_its_cell(python, tmp_path):
    from jupyter_client import KernelManager
    make_project(tmp_path)
    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.kernel_spec.argv[0] = str(python)
    manager.start_kernel(cwd=tmp_path, env=environment(python) | {"IPYTHONDIR": str(tmp_path)})
    client = manager.client()

    def output_of(cell):
        messages = []
        reply = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(message["content"].get("text", "") for message in messages)

    try:
        client.wait_for_ready(120)
        cells = ["import clblame; clblame.enable(bounds=True)", "from host import put",
                 "put(4)", "put(0)", "put(4)"]
        shown = [output_of(cell).count('in kernel "put" at put.cl:3') for cell in cells]
        assert shown == [0, 0, 1, 0, 1] and output_of("print(len(clblame.findings()))") == "2\n"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.slow
def test_from_a_git_url_with_pyopencls_own_wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet",
                    f"git+{ROOT.as_uri()}", "pyopencl"], check=True)
    assert_script_finds_it(python, tmp_path)
