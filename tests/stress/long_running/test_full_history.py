"""History is bounded. A fault in what was kept is still proven; one beyond it is not guessed at."""
from harness import simulated
from stress.long_running.support import long_program

# More than a queue's history holds.
IN_FLIGHT = 20_000


def verdict(run, variant, killed, rule="device-fault", certainty="proven"):
    result = run(long_program("many_in_flight", variant, IN_FLIGHT), simulated(kill_at_launch=killed))
    assert result.status == 1
    assert len(result.errors) == 1
    return result.finding(rule, certainty)


def test_a_fault_in_the_part_that_was_kept(run):
    assert verdict(run, "once", 1234)["culprit"]["launch"] == 1234


def test_a_fault_in_the_part_that_was_not_kept(run):
    finding = verdict(run, "once", IN_FLIGHT - 1000, "unexplained", "likely")
    assert "culprit" not in finding and not finding.get("candidates"), finding
    assert any("history" in line for line in [finding["message"], *finding.get("details", [])]), finding


def test_proof_returns_once_the_queue_has_drained(run):
    assert verdict(run, "resumes", IN_FLIGHT + 5)["culprit"]["launch"] == IN_FLIGHT + 5
