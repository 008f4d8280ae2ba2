"""--break and --break-at stop a real gdb in the enqueue, with the caller's variables."""
import re

import pytest

from e2e.launcher.launching import ON_POCL, clblame
from harness import line_of, probe, program

GDB = ["gdb", "--batch", "--nx", "-iex", "set debuginfod enabled off", "-iex", "set auto-load off"]


def stopped(folder, flags, command, function, variable, env=None):
    """The line that the function has reached, and the value of its variable."""
    steps = ["set auto-solib-add off", "handle SIGSEGV nostop noprint", "run", "sharedlibrary libc.so",
             "sharedlibrary libclblame", f"frame function {function}", f"print {variable}"]
    shown = clblame(folder, "--log=off", "--json=/dev/null", *flags, "--", *GDB,
                    *(word for step in steps for word in ("-ex", step)), "--args", *command, env=env).stdout
    assert "received signal SIGTRAP" in shown, shown
    return int(re.search(rf" in {function} \(.*:(\d+)\n", shown)[1]), re.search(r"\$1 = (.*)", shown)[1]


@pytest.mark.parametrize("flags, round", [(["--break", "--bounds"], "1"), (["--break-at=2"], "2")])
def test_a_stop_in_the_launch(tmp_path, flags, round):
    assert stopped(tmp_path, flags, program("from_files"), "launch", "round", ON_POCL) == (
        line_of("tests/programs/from_files.c", "launch"), round)


def test_a_launch_that_kills_the_device(tmp_path):
    line, _ = stopped(tmp_path, ["--break"], probe("far_write"), "scatter_rows", "$_thread")
    assert line == line_of("probes/far_write.c", "culprit")
