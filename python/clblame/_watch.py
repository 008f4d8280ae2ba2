"""The library in this process, and the records that it writes."""
from __future__ import annotations

import json
import os
import sys
from pathlib import Path

from . import _native
from ._findings import Finding, read_finding


class TooLateError(RuntimeError):
    """OpenCL was loaded before clblame, which therefore cannot see its calls."""


class Watch:
    def __init__(self, variables: dict[str, str]) -> None:
        self.library = _native.load()
        # Never closed, since the library writes its summary after Python has ended.
        self.descriptor = os.memfd_create("clblame")
        self.pid = os.getpid()
        self.path = f"/proc/{self.pid}/fd/{self.descriptor}"
        self.by_id: dict[tuple[int, int], Finding] = {}
        self.untaken: dict[tuple[int, int], None] = {}
        self.is_open: dict[tuple[int, int], bool] = {}
        self.notices: list[str] = []
        self.unread = b""
        self.position = 0
        if not self.library.clblame_v1_copy_records(self.path.encode()) and not is_set(variables):
            raise TooLateError("OpenCL has been called already, so clblame's options cannot change")

    def begin_scope(self, label: str | None) -> None:
        """From now on a mistake that was reported before is reported again."""
        self.library.clblame_v1_begin_scope(label and label.encode(errors="replace"))

    def wait(self) -> int:
        """Waits for the commands in flight, and returns the number of launches so far."""
        return int(self.library.clblame_v1_wait())

    def read_records(self) -> None:
        while chunk := os.pread(self.descriptor, 1 << 20, self.position):
            self.position += len(chunk)
            self.unread += chunk
        *lines, self.unread = self.unread.split(b"\n")
        for record in map(json.loads, lines):
            if record["type"] == "notice":
                self.notices.append(record["message"])
            elif record["type"] == "failure":
                self.is_open[record["pid"], record["id"]] = record["state"] == "open"
            elif record["type"] == "finding":
                key = record["pid"], record["id"]
                if key not in self.by_id or self.by_id[key].severity != record["severity"]:
                    self.untaken[key] = None
                self.by_id[key] = read_finding(record)

    def is_trouble(self, finding: Finding) -> bool:
        """A failed call is a note until it is known that the program does not get past it."""
        key = finding.record["pid"], finding.record["id"]
        return finding.severity != "note" or self.is_open.get(key, False)

    def take_news(self) -> tuple[list[Finding], list[str]]:
        """The notices, and the findings that are new or graver, since the last call."""
        self.read_records()
        news = [self.by_id[key] for key in self.untaken], self.notices
        self.untaken, self.notices = {}, []
        return news

    def findings(self) -> list[Finding]:
        self.read_records()
        return list(self.by_id.values())


current: Watch | None = None


def is_set(variables: dict[str, str]) -> bool:
    return all(os.environ.get(name) == value for name, value in variables.items())


def refuse_if_late() -> None:
    if _native.preloaded():
        return
    if "pyopencl" in sys.modules or b"/libOpenCL" in Path("/proc/self/maps").read_bytes():
        raise TooLateError("clblame was enabled too late: OpenCL is loaded already, so nothing would be "
                           "checked. Enable it before pyopencl is imported, in a notebook after a restart of "
                           "the kernel; or start Python with the clblame command.")


def start(variables: dict[str, str]) -> Watch:
    global current
    if current:
        if not is_set(variables) and not current.library.clblame_v1_copy_records(current.path.encode()):
            raise TooLateError("too late to change clblame's options: it read them at the first OpenCL call. "
                               "In a notebook, restart the kernel.")
    else:
        refuse_if_late()
        current = Watch(variables)
    os.environ.update(variables)
    # A binary that pyopencl cached in a run without clblame has no source to check.
    if variables.keys() & {f"CLBLAME_{name}" for name in ("BOUNDS", "RACES", "UNINITIALIZED", "ALL")}:
        os.environ["PYOPENCL_NO_CACHE"] = "1"
    return current
