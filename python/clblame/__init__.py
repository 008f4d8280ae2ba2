"""Names the OpenCL call, and the line of the kernel, behind an error.

    import clblame
    clblame.enable(bounds=True)
    import pyopencl
    ...
    for finding in clblame.findings():
        print(finding)
"""
from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from . import _notebook, _options, _watch
from ._findings import Access, Finding, Frame, Location, Site
from ._watch import TooLateError

__all__ = ["Access", "Finding", "Frame", "Location", "Site", "TooLateError", "enable", "findings"]


def enable(**options: bool | int | float | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]) -> None:
    """Starts to watch this process. Call it before pyopencl is imported.

    Each option is named as the command's flag is: bounds=True, all=True, suppress="known.txt". A second call
    with the same options does nothing.
    """
    is_first = _watch.current is None
    watch = _watch.start(_options.to_variables(options))
    if is_first and "IPython" in sys.modules:
        _notebook.show_after_each_cell(watch)


def findings(notes: bool = False) -> list[Finding]:
    """Waits for the commands in flight, and gives what has been found so far, the oldest first.

    That is errors, warnings, and failed calls that the program has not got past; with `notes`, everything.
    """
    if _watch.current is None:
        raise RuntimeError("nothing is being checked: call clblame.enable() before pyopencl is imported")
    _watch.current.wait()
    return [finding for finding in _watch.current.findings() if notes or _watch.current.is_trouble(finding)]
