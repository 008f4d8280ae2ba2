"""Judges each test by its findings, in the process that runs it."""
from __future__ import annotations

import bisect
from collections.abc import Generator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import pytest

from . import _native
from ._findings import Finding
from ._watch import Watch


@dataclass
class Test:
    nodeid: str
    expected: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    def excuses(self, finding: Finding) -> bool:
        return any(fnmatchcase(finding.rule, pattern) for pattern in self.expected + self.ignored)

    def missing(self) -> list[str]:
        return [pattern for pattern in self.expected
                if not any(fnmatchcase(rule, pattern) for rule in self.seen)]


def read_markers(item: pytest.Item, test: Test) -> None:
    for marker in item.iter_markers("clblame"):
        if marker.args or marker.kwargs.keys() - {"expect", "ignore"}:
            pytest.fail('the marker clblame takes expect= and ignore=, as in expect="out-of-bounds"', False)
        for key, rules in (("expect", test.expected), ("ignore", test.ignored)):
            given = marker.kwargs.get(key, ())
            rules.extend(rule.lower() for rule in ([given] if isinstance(given, str) else given))


def fail(report: pytest.TestReport, text: str) -> None:
    if str(report.longrepr).startswith("[XPASS(strict)]") or (report.passed and hasattr(report, "wasxfail")):
        report.outcome, report.longrepr = "skipped", text
        setattr(report, "wasxfail", getattr(report, "wasxfail", "clblame found an error"))
    elif report.failed or hasattr(report, "wasxfail"):
        report.sections.append(("clblame", text))
    else:
        report.outcome, report.longrepr = "failed", text


class Checks:
    """What is not a test's own error travels in its report, since that is what xdist sends on."""

    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.tests = [Test("the collection of tests")]
        self.launches_before = [0]

    def owner_of(self, finding: Finding) -> Test:
        """A launch that waits for a user event can end in a later test."""
        launch = finding.culprit and finding.culprit.launch
        if not launch or finding.record["pid"] != self.watch.pid:
            return self.tests[-1 if "phase" in finding.record else 0]
        return self.tests[bisect.bisect_left(self.launches_before, launch) - 1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        self.launches_before.append(self.watch.wait())
        self.tests.append(Test(item.nodeid))
        self.watch.begin_scope(item.nodeid)
        read_markers(item, self.tests[-1])

    # Outside pytest's own wrapper, which has then applied xfail.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        launches = self.watch.wait()
        findings, notices = self.watch.take_news()
        test = self.tests[-1]
        owned: dict[str, list[Finding]] = {}
        for finding in findings:
            owner = self.owner_of(finding)
            owner.seen.add(finding.rule)
            if finding.severity != "note" and not owner.excuses(finding):
                owned.setdefault(owner.nodeid, []).append(finding)

        failed_calls = [one for one in findings if one.severity == "note" and self.watch.is_trouble(one)]
        if failed_calls and report.failed:
            report.sections.append(("clblame", _native.render(failed_calls)))

        report.clblame = {"notices": notices, "reports": [],
                          "launches": launches - self.launches_before[-1] if report.when == "teardown" else 0}
        for nodeid, its in owned.items():
            has_error = any(finding.severity == "error" for finding in its)
            if has_error and nodeid == test.nodeid:
                fail(report, _native.render(its))
            else:
                report.clblame["reports"].append((nodeid, has_error, _native.render(its)))
        if report.when == "call" and report.passed and test.missing():
            fail(report, f"clblame did not find what the marker expects: {', '.join(test.missing())}")
