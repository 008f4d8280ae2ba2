"""Shows each finding under the cell of IPython or Jupyter that caused it."""
from __future__ import annotations

import sys

from . import _native
from ._watch import Watch


def show_after_each_cell(watch: Watch) -> None:
    shell = sys.modules["IPython"].get_ipython()
    if shell is None:
        return

    def begin(_cell: object = None) -> None:
        watch.begin_scope(None)

    def show(_result: object = None) -> None:
        watch.wait()
        findings, notices = watch.take_news()
        findings = list(filter(watch.is_trouble, findings))
        # As a stream it is never taken for markup.
        if findings:
            print(_native.render(findings), file=sys.stderr)
        for notice in notices:
            print(f"clblame: {notice}", file=sys.stderr)

    shell.events.register("pre_run_cell", begin)
    shell.events.register("post_run_cell", show)
