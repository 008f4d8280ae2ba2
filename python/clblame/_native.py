"""The library and the command that come in the package."""
from __future__ import annotations

import ctypes
import itertools
import json
import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from ._findings import Finding

FOLDER = Path(__file__).resolve().parent / "native"
LAUNCHER = FOLDER / "clblame"
LIBRARY = FOLDER / "libclblame.so"


def preloaded() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(LIBRARY.name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None


def load() -> ctypes.CDLL:
    """A module that is imported later finds OpenCL's functions in a global library before its own loader."""
    library = preloaded() or ctypes.CDLL(str(LIBRARY), mode=os.RTLD_GLOBAL)
    if not hasattr(library, "clblame_v1_wait"):
        raise RuntimeError("an older libclblame.so is preloaded; run without it, or with this package's own")
    library.clblame_v1_wait.restype = ctypes.c_uint64
    return library


def without_runner(value: object) -> object:
    """A record, or a part of one, whose stacks end where pytest or IPython called the user's code."""
    if isinstance(value, dict):
        return {key: without_runner(member) for key, member in value.items()}
    if isinstance(value, list):
        return [without_runner(item) for item in itertools.takewhile(is_not_runner, value)]
    return value


def is_not_runner(item: object) -> bool:
    return not (isinstance(item, dict) and re.search("/(_pytest|IPython)/", item.get("file", "")))


def render(findings: Iterable[Finding]) -> str:
    """The report that the command prints for these findings, without its table and totals."""
    log = "".join(json.dumps(without_runner(finding.record)) + "\n" for finding in findings)
    done = subprocess.run([LAUNCHER, "report", "--color=never", "-"], input=log, stdout=subprocess.PIPE,
                          encoding="utf-8", check=True)
    return done.stdout.rpartition("\n\n")[0]
