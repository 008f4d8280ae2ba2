"""Turns keyword arguments into the library's variables."""
from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping

from ._native import LAUNCHER

# The command takes these, but they have no variable.
COMMAND_ONLY = ("sarif", "source_root", "color", "quiet", "gen_suppressions", "help", "version")


def to_text(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return ":".join(map(to_text, value))
    if isinstance(value, os.PathLike):
        return str(os.path.abspath(value))
    return str(int(value) if isinstance(value, bool) else value)


def to_variables(options: Mapping[str, object]) -> dict[str, str]:
    """The command judges the names and values, so that a mistake is an exception and not a line in a log."""
    values = {name: to_text(value) for name, value in options.items()}
    for name in values.keys() & COMMAND_ONLY:
        raise ValueError(f"clblame: {name} is an option of the command, and not of the library")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    done = subprocess.run([LAUNCHER, *flags, "--version"], capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr.strip())
    return {f"CLBLAME_{name.upper()}": value for name, value in values.items()}
