"""A kernel kills a GPU, and the error shows later: the launch is named, with no wrong certainty."""
import pytest

from assertions import assert_blames, assert_clean, assert_mentions, assert_symptom, suspects_of
from harness import (ANY_CERTAINTY, GPU, assert_at, line_of, on_both, printed, probe, program, sanitize,
                     simulated, simulated_only)

FAULTS = "tests/programs/faults.c"
USER_EVENTS = "tests/programs/user_events.c"
SYNC = {"CLBLAME_SYNC": 1}
# The variants of the faults program with several busy queues, and the tag of the launch that faults.
CROWDED = [("queues", "lane"), ("threads", "lane"), ("older-running", "bad-launch"),
           ("older-waiting", "bad-launch")]


def assert_proven(result, source, tag="culprit"):
    return assert_blames(result, "device-fault", source, tag)


def lines_in_faults(suspects):
    return [next(frame["line"] for frame in suspect["stack"] if frame.get("file", "").endswith(FAULTS))
            for suspect in suspects]


@sanitize
def test_a_late_error_at_a_read(run):
    result = run(probe("far_write"), GPU)
    finding = assert_proven(result, "probes/far_write.c")
    culprit = finding["culprit"]
    assert (culprit["call"], culprit["kernel"], culprit["launch"]) == ("clEnqueueNDRangeKernel", "scatter", 1)
    assert [frame["function"] for frame in culprit["stack"][:2]] == ["scatter_rows", "main"]
    assert_symptom(finding, "clEnqueueReadBuffer", -5, "probes/far_write.c")
    assert finding["device"] == printed(result)["device"]
    assert "--all" in finding["next"]
    assert_mentions(result, "CL_OUT_OF_RESOURCES", 1024, 64, "offset", 1 << 41, 4096,
                    f"far_write.c:{line_of('probes/far_write.c', 'created')}")
    assert result.status == 1 and "clEnqueueReadBuffer returned -5" in result.stderr


@sanitize
def test_the_ray_tracer(run):
    source = "probes/ray_tracer.c"
    result = run(probe("ray_tracer"), GPU)
    assert_symptom(assert_proven(result, source), "clFinish", -36, source)
    assert_mentions(result, "trace", "rays", "stride_y", 256, 100, 3200000, 480000,
                    *(f"ray_tracer.c:{line_of(source, tag)}" for tag in ("rays", "hits")))


@pytest.mark.parametrize("variant", ["read", "null", "local", "misaligned"])
def test_each_kind_of_fatal_access(run, variant):
    result = run(probe("bad_access", variant), GPU)
    finding = assert_proven(result, "probes/bad_access.c")
    assert finding["culprit"]["call"] == "clEnqueueTask"
    assert_symptom(finding, "clWaitForEvents", -9999, "probes/bad_access.c")


def test_a_null_buffer_is_a_lead(run):
    details = run(probe("bad_access", "null"), GPU).finding("device-fault")["details"]
    assert any("NULL" in line and "data" in line for line in details), details


@simulated_only
def test_a_partial_upload_is_a_lead(run):
    result = run(probe("partial_upload"), simulated())
    assert_proven(result, "probes/partial_upload.c")
    assert_mentions(result, printed(result)["uploaded"], printed(result)["size"])


@simulated_only
def test_more_work_items_than_elements_is_a_lead(run):
    result = run(program("faults", "oversized"), simulated(kill_at_launch=1))
    finding = assert_proven(result, FAULTS, "oversized")
    assert any("1024" in line and "1000" in line for line in finding["details"]), result.text


@on_both
@pytest.mark.parametrize("arguments", ["far_write", "ray_tracer", "partial_upload", "bad_access read",
                                       "bad_access local", "bad_access misaligned"])
def test_the_corrected_probes(run, device, arguments):
    assert_clean(run(probe(*arguments.split(), "fixed"), device))


@on_both
def test_an_overrun_too_near_to_fault_is_no_error_of_the_device(run, device):
    result = run(probe("ray_tracer", "near"), device)
    assert (result.status, result.errors, result.summary["launches"]) == (0, [], 1)


@pytest.mark.parametrize("position", [1, pytest.param(2347, marks=sanitize), 10000])
def test_one_launch_among_ten_thousand(run, position):
    result = run(program("faults", "many", position), GPU)
    finding = assert_proven(result, FAULTS, "many")
    assert finding["culprit"]["launch"] == position
    assert_symptom(finding, "clEnqueueReadBuffer", -5, FAULTS, "many-seen")
    # The argument as it was at that launch, though the kernel has been given others since.
    assert_mentions(result, 1 << 41)


@sanitize
def test_the_error_shows_in_another_context(run):
    finding = assert_proven(run(program("faults", "other-context"), GPU), FAULTS, "bad-launch")
    assert_symptom(finding, "clEnqueueReadBuffer", -5, FAULTS, "other-seen")


def test_an_out_of_order_queue(run):
    finding = run(program("faults", "out-of-order"), GPU).finding("device-fault", ("likely", "proven"))
    assert lines_in_faults(suspects_of(finding)) == [line_of(FAULTS, "bad-launch")]


@sanitize
@pytest.mark.parametrize("variant, tag", CROWDED)
def test_with_several_busy_queues_the_culprit_is_among_the_suspects(run, variant, tag):
    result = run(program("faults", variant), GPU)
    finding = result.finding("device-fault", ANY_CERTAINTY)
    assert line_of(FAULTS, tag) in lines_in_faults(suspects_of(finding)), result.text


@simulated_only
@pytest.mark.parametrize("launch", [1, 2, 3, 4, 5, 6, 63, 130, 197, 200])
def test_wherever_the_device_dies_among_four_queues(run, launch):
    result = run(program("faults", "queues", "fixed"), simulated(kill_at_launch=launch))
    finding = result.finding("device-fault", ANY_CERTAINTY)
    assert launch in [suspect["launch"] for suspect in suspects_of(finding)]


@pytest.mark.parametrize("variant, tag", CROWDED)
def test_sync_gives_proof(run, variant, tag):
    assert_proven(run(program("faults", variant), GPU | SYNC), FAULTS, tag)


@pytest.mark.parametrize("variant", ["many", "other-context", "queues", "threads", "older-waiting",
                                     "out-of-order", "ignores-errors"])
def test_the_same_programs_without_a_fault(run, variant):
    assert_clean(run(program("faults", variant, "fixed"), GPU))


@on_both
@pytest.mark.parametrize("variant", ["direct", "other-queue", "callback"])
def test_sync_does_not_deadlock(run, device, variant):
    result = run(program("user_events", variant, "fixed"), device | SYNC, timeout=60)
    assert_clean(result)
    assert printed(result)["result"] == "1"


@pytest.mark.parametrize("variant", ["direct", pytest.param("other-queue", marks=sanitize),
                                     pytest.param("callback", marks=sanitize)])
def test_sync_still_gives_proof_afterwards(run, variant):
    assert_proven(run(program("user_events", variant), GPU | SYNC, timeout=60), USER_EVENTS)


@pytest.mark.parametrize("options", [{}, SYNC], ids=["plain", "sync"])
def test_a_user_event_set_to_an_error_is_no_fault(run, options):
    result = run(program("user_events", "cancelled", "fixed"), GPU | options, timeout=60)
    assert int(printed(result)["wait"]) < 0
    result.allow("api-error", severity="note")


@simulated_only
def test_a_cancelled_command_is_not_blamed_for_a_later_fault(run):
    result = run(program("user_events", "cancelled"), simulated())
    assert_proven(result, USER_EVENTS)
    result.claim("api-error", severity="note")


@pytest.mark.parametrize("variant", ["unwaited", "polled"])
def test_a_fault_that_is_never_waited_for(run, variant):
    result = run(program("faults", variant), GPU)
    assert_blames(result, "device-fault", FAULTS, "bad-launch")
    assert (result.status, result.summary["errors"]) == (0, 1)


@sanitize
def test_the_errors_after_a_fault_are_folded_into_it(run):
    result = run(program("faults", "ignores-errors"), GPU)
    assert_proven(result, FAULTS, "bad-launch")
    assert len(result.findings) <= 2
    assert (result.status, printed(result)["failures"], result.summary["errors"]) == (0, "41", 1)


@simulated_only
def test_a_driver_that_hangs_once_dead_does_not_hold_up_the_report(run):
    result = run(probe("far_write"), simulated(hang_when_dead=1), timeout=60)
    finding = result.finding("device-fault", ("likely", "proven"))
    [suspect] = suspects_of(finding)
    assert_at(suspect, "probes/far_write.c", "culprit")
    assert_symptom(finding, "clEnqueueReadBuffer", -5, "probes/far_write.c")
    assert result.status == 1


@simulated_only
def test_a_driver_that_hangs_gives_no_wrong_proof(run):
    result = run(program("faults", "many", 2347), simulated(hang_when_dead=1), timeout=60)
    finding = result.finding("device-fault", "candidates")
    first, listed = finding["candidates"][0]["launch"], len(finding["candidates"])
    assert first <= 2347 and finding["candidate_count"] == 10001 - first
    assert [site["launch"] for site in finding["candidates"]] == list(range(first, first + listed))
    assert_mentions(result, f"launches {first} to {first + listed - 1}", f"{first} to 10000",
                    f"and {10001 - first - listed} more candidates")
    assert result.status == 1


@simulated_only
@sanitize
def test_an_error_that_no_call_explains(run):
    result = run(program("user_events", "direct", "fixed"), simulated(refuse_read=1))
    finding = result.finding("unexplained", "likely")
    assert "culprit" not in finding
    assert (finding["symptom"]["call"], finding["symptom"]["code"]) == ("clEnqueueReadBuffer", -5)
    # The recent commands, and the ledger with its one buffer.
    assert_mentions(result, "scatter", 64)
