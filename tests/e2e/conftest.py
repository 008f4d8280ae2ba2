"""An end-to-end test fails if one of its runs gave a finding that the test has not claimed."""
import pytest

from e2e.drivers.skips import reason_to_skip
from harness import CPU_DRIVER, runs_with_findings


def pytest_runtest_setup(item):
    reason = reason_to_skip(CPU_DRIVER, item.nodeid)
    if reason:
        pytest.skip(f"{CPU_DRIVER}: {reason}")
    runs_with_findings.clear()


# Last, so that it runs after the test's body, and only if that has passed.
@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item):
    unclaimed = []
    for result in runs_with_findings:
        for marker in item.iter_markers("allows"):
            result.allow(*marker.args, **marker.kwargs)
        unclaimed += result.unclaimed
    if unclaimed:
        pytest.fail("\n".join(["findings that the test has not claimed:", *map(headline, unclaimed)]),
                    pytrace=False)


def headline(finding):
    return "{severity}[{rule}]: {message} ({certainty})".format(**finding)
