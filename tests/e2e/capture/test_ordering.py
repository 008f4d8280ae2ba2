"""The data is as the launch finds it, and reading it never stops the program."""
import pytest

from harness import POCL, simulated

DEVICES = pytest.mark.parametrize("device", [POCL, simulated()], ids=["cpu", "gpu"])


@DEVICES
def test_a_later_launch_starts_from_the_results_of_earlier_ones(capture, device):
    captured = capture("ordering", "series", device=device, env={"CLBLAME_LAUNCH": 3})
    captured.assert_faithful()
    assert "launch 3" in captured.readme


def test_the_wait_list_is_waited_for(capture):
    capture("ordering", "wait-list").assert_faithful()


@DEVICES
@pytest.mark.parametrize("variant, reason", [
    ("gated", "user event"), ("gated-far-away", "user event"), ("in-callback", "callback")])
def test_a_launch_that_cannot_be_waited_for(capture, device, variant, reason):
    captured = capture("ordering", variant, device=device, env={"CLBLAME_HANG_SECONDS": 0})
    captured.assert_faithful()
    [gap] = captured.gaps
    assert "read without waiting" in gap and reason in gap
    assert gap in captured.run.text and "with 1 gap" in captured.run.stderr


@pytest.mark.sanitize
def test_a_wait_that_would_never_end_is_given_up(capture):
    captured = capture("ordering", "held-up", env={"CLBLAME_HANG_SECONDS": 0.2})
    assert captured.run.status == 0
    assert len(captured.gaps) == 2 and all("had not finished after 0.2 s" in gap for gap in captured.gaps)
    assert not list(captured.folder.glob("*.bin"))
    assert captured.replay().status == 0


def test_a_device_that_is_dead_already(capture):
    captured = capture("ordering", "series", device=simulated(kill_at_launch=1), env={"CLBLAME_LAUNCH": 2})
    assert captured.run.status == 1 and "clEnqueueReadBuffer returned -5" in captured.run.stderr
    assert captured.gaps and all("the driver answered" in gap for gap in captured.gaps)
    assert captured.run.finding("device-fault")["culprit"]["launch"] == 1


def test_a_launch_that_never_comes(capture):
    captured = capture("ordering", "series", env={"CLBLAME_LAUNCH": 4})
    assert "launch 4 never came; this process made 3 launches" in captured.run.stderr
    assert captured.run.status == 0 and not captured.folder.exists()
