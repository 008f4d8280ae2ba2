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
