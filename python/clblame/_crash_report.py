"""Prints the findings of a process that dies, as one does when a kernel crashes on a CPU."""
from __future__ import annotations

import subprocess

from ._native import LAUNCHER
from ._watch import Watch

# The input ends with no line only if this process has died.
SCRIPT = 'read -r _ || { [ -s "/dev/fd/$1" ] && "$0" report --quiet "/dev/fd/$1" >&2; }'


class CrashReport:
    def __init__(self, watch: Watch) -> None:
        self.waiter = subprocess.Popen(["sh", "-c", SCRIPT, LAUNCHER, str(watch.descriptor)], bufsize=0,
                                       stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                                       pass_fds=[watch.descriptor])

    def cancel(self) -> None:
        self.waiter.communicate(b"\n")
