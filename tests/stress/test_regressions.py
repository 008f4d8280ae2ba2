"""Wrong verdicts that stress has led to, set up without the luck."""
import pytest

from harness import BUILD, printed, simulated


@pytest.mark.parametrize("variant", ["late-success", "early-error", "stuck-marker", "bystanding-event",
                                     pytest.param("released-queue", marks=pytest.mark.sanitize)])
def test_the_third_launch_is_blamed_and_no_other(run, variant):
    result = run([BUILD / "tests" / "stress" / "regressions", variant], simulated(kill_at_launch=3))
    assert printed(result)["last_read"] == "-5"
    verdicts = {(finding["rule"], finding.get("culprit", {}).get("launch")) for finding in result.findings}
    assert verdicts == {("device-fault", 3)}, result.text
