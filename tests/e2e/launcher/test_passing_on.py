"""What goes between the caller and the program: arguments, variables, streams, signals and the status."""
import os
import pty
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from e2e.launcher.launching import BUILD, CLBLAME, OPTIONS, clblame, environment

LIBRARY = str((BUILD / "libclblame.so").resolve())
PATIENCE = 60

# Prints its id, and then the number of each signal that it gets. SIGTERM ends it with status 7.
LISTENER = """
import os, signal
heard = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGTERM, signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
print(os.getpid(), flush=True)
while (number := signal.sigwait(heard)) != signal.SIGTERM:
    print(int(number), flush=True)
exit(7)
"""


def variables(folder, *flags, env=None):
    output = clblame(folder, *flags, "env", "-0", env=env).stdout
    return dict(entry.split("=", 1) for entry in output.split("\0")[:-1])


def test_each_flag_sets_its_variable(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "a b").mkdir()
    by_type = {"SWITCH": "1", "SECONDS": "2.5", "STATUS": "9", "NUMBER": "3",
               "STRING": str(tmp_path / "a b"), "PATH": str(tmp_path / "file")}
    flags = [f"--{flag}" if kind == "SWITCH" else f"--{flag}={by_type[kind]}" for kind, _, flag in OPTIONS]
    seen = variables(tmp_path, *flags)
    seen["CLBLAME_TAG"] = seen["CLBLAME_TAG"].split(", run ")[0]
    assert [seen[variable] for _, variable, _ in OPTIONS] == [by_type[kind] for kind, _, _ in OPTIONS]


def test_a_flag_beats_a_variable_and_other_variables_stay(tmp_path):
    seen = variables(tmp_path, "--sync=0", env={"CLBLAME_SYNC": 1, "CLBLAME_TRACE": 1})
    assert (seen["CLBLAME_SYNC"], seen["CLBLAME_TRACE"]) == ("0", "1")
    assert seen.keys() - environment(tmp_path).keys() == {
        "CLBLAME_SYNC", "CLBLAME_TRACE", "CLBLAME_JSON", "LD_PRELOAD", "_CLBLAME_COMPLAINTS_BY_LAUNCHER"}


@pytest.mark.parametrize("flags, env", [(["--bounds"], {}), ([], {"CLBLAME_BOUNDS": "yes"}),
                                        (["--capture=replay"], {})])
def test_binary_caches_are_off_when_source_is_needed(tmp_path, flags, env):
    seen = variables(tmp_path, *flags, env=env)
    assert (seen["PYOPENCL_NO_CACHE"], seen["OPENCV_OPENCL_CACHE_ENABLE"]) == ("1", "0")


@pytest.mark.parametrize("before, kept", [(None, ""), ("libm.so.6 libdl.so.2", "libm.so.6:libdl.so.2:"),
                                          (f"{LIBRARY}:libm.so.6", "libm.so.6:")])
def test_other_preloads_stay_in_front(tmp_path, before, kept):
    assert variables(tmp_path, env={"LD_PRELOAD": before})["LD_PRELOAD"] == kept + LIBRARY


def test_the_programs_arguments_are_its_own(tmp_path):
    words = ["--help", "--", "", "a b", "$HOME", "report", "-5"]
    assert clblame(tmp_path, "--sync", "printf", "%s|", *words).stdout.split("|")[:-1] == words


def test_a_program_called_report(tmp_path):
    (tmp_path / "report").symlink_to("/bin/echo")
    assert clblame(tmp_path, "--", "report", "x", env={"PATH": tmp_path}).stdout == "x\n"


@pytest.mark.parametrize("status", [0, 1, 2, 127, 255])
def test_streams_and_status(tmp_path, status):
    result = clblame(tmp_path, "--quiet", "sh", "-c", f"cat; echo err >&2; exit {status}", input="in\n")
    assert (result.returncode, result.stdout, result.stderr) == (status, "in\n", "err\n")
    assert [path.name for path in tmp_path.rglob("*")] == ["tmp"]


def test_descriptors_and_signal_settings_are_inherited_as_they_are(tmp_path):
    def prepare():
        os.close(0)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR2})

    for program in (["ls", "/proc/self/fd"], ["grep", "^Sig[BI]", "/proc/self/status", "missing"]):
        bare = clblame(tmp_path, *program, command="env", preexec_fn=prepare)
        watched = clblame(tmp_path, *program, preexec_fn=prepare)
        assert bare.stdout and (watched.returncode, watched.stdout) == (bare.returncode, bare.stdout)


@pytest.mark.parametrize("program, status, hint", [
    ("no-such-program", 127, "No such file"), ("./tmp", 126, "Permission denied"),
    ("solver", 127, "did you mean ./solver?")])
def test_a_program_that_cannot_be_run(tmp_path, program, status, hint):
    (tmp_path / "solver").touch(0o755)
    result = clblame(tmp_path, program, env={"PATH": "/bin"})
    assert result.returncode == status and hint in result.stderr and result.stderr.count("\n") == 1
    assert list(tmp_path.glob("tmp/*")) == []


@pytest.mark.parametrize("number, told", [(signal.SIGSEGV, True), (signal.SIGKILL, True),
                                          (signal.SIGINT, False)])
def test_the_signal_that_ends_the_program_ends_the_launcher(tmp_path, number, told):
    result = clblame(tmp_path, "sh", "-c", f"ulimit -c 0; kill -{int(number)} $$",
                     preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert result.returncode == -number
    assert (f"sh was ended by signal {int(number)} " in result.stderr) == told


@contextmanager
def listening(folder, **options):
    """Gives the launcher, the id of its program, and a function that returns the next signal heard."""
    def next_number():
        assert select.select([launcher.stdout], [], [], PATIENCE)[0]
        return int(launcher.stdout.readline())

    with subprocess.Popen([CLBLAME, "--quiet", sys.executable, "-c", LISTENER], cwd=folder, bufsize=0,
                          env=environment(folder), stdout=subprocess.PIPE, **options) as launcher:
        try:
            yield launcher, next_number(), next_number
        finally:
            launcher.kill()


def await_state(pid, states):
    """Waits for one of the letters of /proc/PID/stat, where X stands for gone."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            state = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
        except (FileNotFoundError, ProcessLookupError):
            state = "X"
        if state in states:
            return state
        assert time.monotonic() < deadline, state
        time.sleep(0.01)


def test_signals_are_passed_on(tmp_path):
    with listening(tmp_path) as (launcher, _, heard):
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGRTMIN):
            launcher.send_signal(number)
            assert heard() == number
        launcher.terminate()
        assert launcher.wait(PATIENCE) == 7


def test_a_terminal_signals_the_program_once(tmp_path):
    keyboard, terminal = pty.openpty()
    name = os.ttyname(terminal)
    with listening(tmp_path, start_new_session=True,
                   preexec_fn=lambda: os.close(os.open(name, os.O_RDWR))) as (launcher, _, heard):
        # Held back, so that a second signal could not merge with the terminal's.
        launcher.send_signal(signal.SIGSTOP)
        await_state(launcher.pid, "T")
        os.write(keyboard, b"\x03")
        assert heard() == signal.SIGINT
        launcher.send_signal(signal.SIGCONT)
        launcher.send_signal(signal.SIGRTMIN)
        assert heard() == signal.SIGRTMIN
        os.close(keyboard)
        assert heard() == signal.SIGHUP
    os.close(terminal)


def test_a_job_stops_and_goes_on(tmp_path):
    def prepare():
        os.setpgid(0, 0)
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)

    with listening(tmp_path, preexec_fn=prepare) as (launcher, program, heard):
        launcher.send_signal(signal.SIGTSTP)
        assert await_state(program, "T") == await_state(launcher.pid, "T")
        launcher.send_signal(signal.SIGCONT)
        launcher.send_signal(signal.SIGUSR1)
        assert heard() == signal.SIGUSR1


def test_the_program_does_not_outlive_a_killed_launcher(tmp_path):
    with listening(tmp_path) as (launcher, program, _):
        launcher.kill()
        assert await_state(program, "XZ")
