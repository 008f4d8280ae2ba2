"""What the end-to-end tests assert about a run."""
import re

from harness import assert_at, printed


def assert_mentions(result, *values):
    """Asserts that each value is in the text log, and not just as part of a longer number."""
    for value in values:
        assert re.search(rf"(?<!\d){re.escape(str(value))}(?!\d)", result.text), (value, result.text)


def assert_figures(result, *names):
    """Asserts that the text log has the figures that the program printed under these names."""
    assert_mentions(result, *(printed(result)[name] for name in names))


def assert_no_finding(result):
    """Asserts that the library watched a program to its end, and had nothing against it."""
    assert result.findings == [], result.text
    assert result.summary["calls"] > 0


def assert_clean(result):
    assert result.status == 0, result.stderr + result.text
    assert_no_finding(result)


def assert_blames(result, rule, source, tag="culprit", certainty="proven", severity="error"):
    """Asserts that rule blames the tagged line and says what to do next, and returns the finding."""
    finding = result.finding(rule, certainty, severity)
    assert_at(finding["culprit"], source, tag)
    assert finding["message"] and finding["next"]
    return finding


def assert_warns(result, rule, source, tag="culprit"):
    """Asserts a likely warning about the tagged line, in a program that ran to its end."""
    assert result.status == 0, result.stderr
    return assert_blames(result, rule, source, tag, "likely", "warning")


def assert_symptom(finding, call, code, source, tag="symptom"):
    assert (finding["symptom"]["call"], finding["symptom"]["code"]) == (call, code)
    assert_at(finding["symptom"], source, tag)


def suspects_of(finding):
    """The culprit, or the candidates that are listed."""
    assert ("culprit" in finding) != (finding["certainty"] == "candidates")
    return finding.get("candidates") or [finding["culprit"]]


def severities_of(result, rule):
    return [finding["severity"] for finding in result.findings if finding["rule"] == rule]
