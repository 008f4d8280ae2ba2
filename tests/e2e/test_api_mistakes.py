"""Mistakes whose harm shows somewhere else are traced back, and what only looks like one is left alone."""
import pytest

from assertions import assert_blames, assert_clean
from harness import ANY_SEVERITY, GPU, POCL, needs_pocl, on_both, printed, program, simulated, simulated_only

SOURCE = "tests/programs/api_mistakes.c"


@simulated_only
@on_both
def test_an_array_freed_under_its_read(run, device):
    result = run(program("api_mistakes", "freed-array"), device)
    assert_blames(result, "host-memory", SOURCE, "read", "likely")
    assert_clean(run(program("api_mistakes", "freed-array", "fixed"), device))


@on_both
def test_a_host_pointer_in_place_of_a_buffer(run, device):
    result = run(program("api_mistakes", "no-handle"), device)
    assert_blames(result, "kernel-arg", SOURCE, "set", "likely", "error" if device is POCL else ANY_SEVERITY)
    assert_clean(run(program("api_mistakes", "no-handle", "fixed"), device))


@on_both
def test_the_failures_after_an_ignored_error_are_notes(run, device):
    result = run(program("api_mistakes", "ignores-errors"), device)
    assert result.errors == [assert_blames(result, "build-failure", SOURCE, "build")]
    notes = result.claim("api-error", severity="note", count=3)
    assert [note["related"][0]["call"] for note in notes] == ["clBuildProgram"] * 3
    assert_clean(run(program("api_mistakes", "ignores-errors", "fixed"), device))


@on_both
def test_a_map_behind_a_user_event_does_not_bar_a_launch(run, device):
    assert_clean(run(program("api_mistakes", "later-map"), device))


@simulated_only
def test_a_cancelled_event_at_the_end_of_a_long_list(run):
    result = run(program("api_mistakes", "cancelled"), simulated())
    assert int(printed(result)["wait"]) < 0
    result.claim("api-error", severity="note")


@needs_pocl
@pytest.mark.parametrize("name", ["liberate", "a_workgroup_b", "long-name"])
def test_a_crash_is_blamed_whatever_the_kernel_is_called(run, name):
    assert_blames(run(program("api_mistakes", name), POCL), "device-fault", SOURCE, "named")


def test_a_build_with_a_callback_runs_once_and_still_gives_names(run):
    result = run(program("api_mistakes", "callback"), GPU)
    assert (result.status, printed(result)["callbacks"]) == (0, "1")
    assert '"count"' in result.finding("kernel-arg")["message"]
