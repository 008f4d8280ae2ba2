"""Ends pytest's output with warnings, findings that came after their test, and what was not checked."""
from __future__ import annotations

from typing import Any

import pytest


class Summary:
    def __init__(self) -> None:
        self.notices: dict[str, None] = {}
        self.reports: list[tuple[str, bool, str]] = []
        self.launches = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        news = getattr(report, "clblame", None)
        if news:
            self.notices.update(dict.fromkeys(news["notices"]))
            self.reports += news["reports"]
            self.launches += news["launches"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and any(is_error for _, is_error, _ in self.reports):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("clblame")
        for nodeid, is_error, text in self.reports:
            heading = f"FAILED {nodeid}, found after it had ended" if is_error else f"warnings of {nodeid}"
            terminalreporter.line(heading, red=is_error, yellow=not is_error)
            terminalreporter.line(text)
        for notice in self.notices:
            terminalreporter.line(notice)
        terminalreporter.line(f"launches watched: {self.launches}")
