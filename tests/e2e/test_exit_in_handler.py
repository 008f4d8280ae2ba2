"""exit() from a signal handler that has interrupted clblame."""
from harness import POCL, program, simulated, simulated_only


def test_the_process_ends_with_a_summary_though_the_log_was_locked(run):
    result = run(program("exit_in_handler", "logging"), POCL | {"CLBLAME_EXITCODE": 7, "CLBLAME_JSON": None})
    assert result.status == 7
    assert "error[api-error]: clFlush returned" in result.text and "summary: 1 error," in result.text


@simulated_only
def test_the_process_ends_wherever_a_timer_finds_it(run):
    """Not over PoCL: there the timer may find the driver inside malloc, and then exit itself hangs."""
    for _ in range(20):
        result = run(program("exit_in_handler", "timer"), simulated(personality="null"))
        assert (result.status, result.findings, result.summary["errors"]) == (0, [], 0)
