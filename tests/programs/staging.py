"""What the end-to-end tests need to run a probe or a scene, and to judge the outcome."""
import re
from pathlib import Path

import pytest

from harness import BUILD, GPU, POCL, REAL_GPU, assert_at

played = pytest.mark.skipif(bool(REAL_GPU), reason="needs the test driver, or is unsafe on a real GPU")
needs_pocl = pytest.mark.skipif(bool(REAL_GPU) and not list(Path("/etc/OpenCL/vendors").glob("*pocl*")),
                                reason="this GPU machine has no PoCL")
sanitize = pytest.mark.sanitize

on_both = pytest.mark.parametrize("device", [pytest.param(GPU, id="gpu"),
                                             pytest.param(POCL, id="pocl", marks=needs_pocl)])
on_both_sanitizing_gpu = pytest.mark.parametrize("device", [pytest.param(GPU, id="gpu", marks=sanitize),
                                                            pytest.param(POCL, id="pocl", marks=needs_pocl)])


def probe(name, *arguments):
    return [BUILD / "probes" / name, *arguments]


def scene(name, *arguments):
    return [BUILD / "tests" / "programs" / name, *arguments]


def printed(result):
    """The name=value lines of a program; of a name that repeats, the last."""
    return dict(line.split("=", 1) for line in result.stdout.splitlines() if "=" in line)


def assert_mentions(result, *values):
    """Asserts that each value is in the text log, and not just as part of a longer number."""
    for value in values:
        assert re.search(rf"(?<!\d){re.escape(str(value))}(?!\d)", result.text), (value, result.text)


def assert_figures(result, *names):
    """Asserts that the text log has the figures that the program printed under these names."""
    assert_mentions(result, *(printed(result)[name] for name in names))


def assert_clean(result):
    """Asserts that a program ran to its end under the library, with no finding of any kind."""
    assert result.status == 0, result.stderr + result.text
    assert result.findings == [], result.text
    assert result.summary["calls"] > 0


def assert_blames(result, rule, source, tag="culprit", severity="error"):
    """Asserts that rule blames the tagged line and says what to do next, and returns the finding."""
    finding = result.finding(rule)
    assert_at(finding["culprit"], source, tag)
    assert severity in (None, finding["severity"]), result.text
    assert finding["message"] and finding["next"]
    return finding


def assert_symptom(finding, call, code, source, tag="symptom"):
    assert (finding["symptom"]["call"], finding["symptom"]["code"]) == (call, code)
    assert_at(finding["symptom"], source, tag)


def rules_of(findings):
    return {finding["rule"] for finding in findings}


def severities_of(result, rule):
    return [finding["severity"] for finding in result.findings if finding["rule"] == rule]
