"""A kernel kills a GPU, and the error shows later: the launch is named, with no wrong certainty."""
import signal

import pytest

from assertions import assert_blames, assert_clean, assert_mentions, assert_symptom, suspects_of
from e2e import random_faults
from e2e.gpus import FINISH, READ, WAIT, on_each_gpu, on_each_gpu_that_lives, on_gpus
from harness import (ANY_CERTAINTY, GPU, GPU_PERSONALITIES, assert_at, each_driver, line_of, on_both, printed,
                     probe, program, sanitize, simulated, simulated_only)

FAULTS = "tests/programs/faults.c"
USER_EVENTS = "tests/programs/user_events.c"
SYNC = {"CLBLAME_SYNC": 1}
# The variants of the faults program with several busy queues, and the tag of the launch that faults.
CROWDED = [("queues", "lane"), ("threads", "lane"), ("older-running", "bad-launch"),
           ("older-waiting", "bad-launch")]


def assert_proven(result, source, tag="culprit"):
    return assert_blames(result, "device-fault", source, tag)


def launches_of(finding):
    return [suspect.get("launch") for suspect in suspects_of(finding)]


@sanitize
@on_each_gpu
def test_a_late_error_at_a_read(run, gpu):
    result = run(probe("far_write"), gpu.env())
    finding, culprit = gpu.blames(result, "probes/far_write.c")
    assert culprit == finding["culprit"]
    assert (culprit["call"], culprit["kernel"], culprit["launch"]) == ("clEnqueueNDRangeKernel", "scatter", 1)
    assert [frame["function"] for frame in culprit["stack"][:2]] == ["scatter_rows", "main"]
    gpu.assert_seen(finding, READ, "probes/far_write.c")
    assert finding["device"] == printed(result)["device"]
    assert "--all" in finding["next"]
    assert_mentions(result, 1024, 64, "offset", 1 << 41, 4096,
                    f"far_write.c:{line_of('probes/far_write.c', 'created')}")
    if gpu.aborts:
        assert result.status == -signal.SIGABRT
    else:
        assert_mentions(result, "CL_OUT_OF_RESOURCES")
        assert result.status == 1 and "clEnqueueReadBuffer returned -5" in result.stderr


@on_each_gpu
def test_the_ray_tracer(run, gpu):
    source = "probes/ray_tracer.c"
    result = run(probe("ray_tracer"), gpu.env())
    gpu.assert_seen(gpu.blames(result, source)[0], FINISH, source)
    assert_mentions(result, "trace", "rays", "stride_y", 256, 100, 3200000, 480000,
                    *(f"ray_tracer.c:{line_of(source, tag)}" for tag in ("rays", "hits")))


@on_each_gpu
@pytest.mark.parametrize("variant", ["read", "null", "local", "misaligned"])
def test_each_kind_of_fatal_access(run, gpu, variant):
    finding, culprit = gpu.blames(run(probe("bad_access", variant), gpu.env()), "probes/bad_access.c")
    assert culprit["call"] == "clEnqueueTask"
    gpu.assert_seen(finding, WAIT, "probes/bad_access.c")


def test_a_null_buffer_is_a_lead(run):
    details = run(probe("bad_access", "null"), GPU).finding("device-fault")["details"]
    assert any("NULL" in line and "data" in line for line in details), details


@simulated_only
@pytest.mark.parametrize("variant", ["fresh", "stale"])
def test_a_partial_upload_is_a_lead(run, variant):
    result = run(probe("partial_upload", variant), simulated())
    [upload] = assert_proven(result, "probes/partial_upload.c")["related"]
    assert_at(upload, "probes/partial_upload.c", "upload")
    assert_mentions(result, printed(result)["uploaded"], printed(result)["size"])


@simulated_only
def test_more_work_items_than_elements_is_a_lead(run):
    result = run(program("faults", "oversized"), simulated(kill_at_launch=1))
    finding = assert_proven(result, FAULTS, "oversized")
    assert any("1024" in line and "1000" in line for line in finding["details"]), result.text


@each_driver
@on_both
@pytest.mark.parametrize("arguments", ["far_write", "ray_tracer", "partial_upload", "bad_access read",
                                       "bad_access local", "bad_access misaligned"])
def test_the_corrected_probes(run, device, arguments):
    assert_clean(run(probe(*arguments.split(), "fixed"), device))


@on_both
def test_an_overrun_too_near_to_fault_is_no_error_of_the_device(run, device):
    result = run(probe("ray_tracer", "near"), device)
    assert (result.status, result.errors, result.summary["launches"]) == (0, [], 1)


@on_each_gpu
@pytest.mark.parametrize("position", [1, pytest.param(2347, marks=sanitize), 10000])
def test_one_launch_among_ten_thousand(run, gpu, position):
    result = run(program("faults", "many", position), gpu.quick())
    finding, _ = gpu.blames(result, FAULTS, "many")
    if gpu.name == "unknown":
        listed = launches_of(finding)
        assert position in listed or (position > listed[-1] and finding["candidate_count"] > len(listed))
        return
    assert launches_of(finding)[0] == position and len(launches_of(finding)) <= 2
    # The argument as it was at that launch, though the kernel has been given others since.
    assert_mentions(result, 1 << 41)
    if gpu.name == "nvidia":
        gpu.assert_seen(finding, READ, FAULTS, "many-seen")


@sanitize
@on_each_gpu
def test_the_error_shows_in_another_context(run, gpu):
    finding, _ = gpu.blames(run(program("faults", "other-context"), gpu.quick()), FAULTS, "bad-launch",
                            ANY_CERTAINTY if gpu.name != "nvidia" else None)
    gpu.assert_seen(finding, READ, FAULTS, "other-seen")


@sanitize
def test_threads_that_have_stopped_sharing_counters(run):
    result = run(program("faults", "competing"), GPU)
    finding = assert_proven(result, FAULTS, "bad-launch")
    assert (finding["distance"], result.summary["launches"]) == (6, 6011)


@on_each_gpu
def test_an_out_of_order_queue(run, gpu):
    gpu.blames(run(program("faults", "out-of-order"), gpu.quick()), FAULTS, "bad-launch",
               ("likely", "proven") if gpu.name == "nvidia" else ANY_CERTAINTY)


@sanitize
@on_each_gpu
@pytest.mark.parametrize("variant, tag", CROWDED)
def test_with_several_busy_queues_the_culprit_is_among_the_suspects(run, gpu, variant, tag):
    gpu.blames(run(program("faults", variant), gpu.quick()), FAULTS, tag, ANY_CERTAINTY)


@simulated_only
@on_each_gpu
@pytest.mark.parametrize("launch", [1, 2, 3, 4, 5, 6, 63, 130, 197, 200])
def test_wherever_the_device_dies_among_four_queues(run, gpu, launch):
    result = run(program("faults", "queues", "fixed"), gpu.quick(kill_at_launch=launch))
    assert launch in launches_of(result.finding("device-fault", ANY_CERTAINTY))


@on_each_gpu
@pytest.mark.parametrize("variant, tag", [*CROWDED, ("alone", "bad-launch"), ("out-of-order", "bad-launch")])
def test_sync_gives_proof(run, gpu, variant, tag):
    gpu.blames(run(program("faults", variant), gpu.quick() | SYNC), FAULTS, tag, "proven")


@on_each_gpu
@pytest.mark.parametrize("variant", ["many", "other-context", "queues", "threads", "older-waiting",
                                     "out-of-order", "ignores-errors"])
def test_the_same_programs_without_a_fault(run, gpu, variant):
    assert_clean(run(program("faults", variant, "fixed"), gpu.quick()))


@simulated_only
@pytest.mark.parametrize("personality", GPU_PERSONALITIES)
def test_random_programs_with_one_fault(tmp_path, personality):
    certainties = {random_faults.judge(random_faults.run_seed(tmp_path / str(seed), personality, seed),
                                       personality, seed) for seed in range(1, 49)}
    assert "proven" in certainties


@simulated_only
@pytest.mark.parametrize("personality, seed", [
    pytest.param("nvidia", 4705, id="unfinished-mark"), pytest.param("nvidia", 6372, id="unfinished-marker"),
    pytest.param("intel", 2271, id="queued-for-ever")])
def test_rare_random_programs(tmp_path, personality, seed):
    assert random_faults.judge(random_faults.run_seed(tmp_path / "run", personality, seed), personality, seed)


@simulated_only
@on_each_gpu
def test_the_same_random_programs_without_the_fault(run, gpu):
    for seed in range(1, 13):
        assert_clean(run(program("random_fault", "fixed", seed), gpu.env(pocl=0, seed=seed)))


@on_both
@pytest.mark.parametrize("variant", ["direct", "other-queue", "callback"])
def test_sync_does_not_deadlock(run, device, variant):
    result = run(program("user_events", variant, "fixed"), device | SYNC, timeout=60)
    assert_clean(result)
    assert printed(result)["result"] == "1"


@on_each_gpu
@pytest.mark.parametrize("variant", ["direct", pytest.param("other-queue", marks=sanitize),
                                     pytest.param("callback", marks=sanitize)])
def test_sync_still_gives_proof_afterwards(run, gpu, variant):
    result = run(program("user_events", variant), gpu.quick() | SYNC, timeout=60)
    gpu.blames(result, USER_EVENTS, certainty="proven")


@on_each_gpu
@pytest.mark.parametrize("options", [{}, SYNC], ids=["plain", "sync"])
def test_a_user_event_set_to_an_error_is_no_fault(run, gpu, options):
    result = run(program("user_events", "cancelled", "fixed"), gpu.quick() | options, timeout=60)
    assert int(printed(result)["wait"]) < 0
    result.allow("api-error", severity="note")


@simulated_only
@on_gpus(name for name in GPU_PERSONALITIES if name != "rusticl")  # which runs nothing after a cancellation
def test_a_cancelled_command_is_not_blamed_for_a_later_fault(run, gpu):
    result = run(program("user_events", "cancelled"), gpu.quick())
    gpu.blames(result, USER_EVENTS)
    result.claim("api-error", severity="note")


@on_each_gpu
@pytest.mark.parametrize("variant", ["unwaited", "polled"])
def test_a_fault_that_is_never_waited_for(run, gpu, variant):
    result = run(program("faults", variant), gpu.quick())
    gpu.blames(result, FAULTS, "bad-launch")
    assert result.status == (-signal.SIGABRT if gpu.aborts else 0)
    assert gpu.aborts or result.summary["errors"] == 1


@sanitize
@on_each_gpu_that_lives
def test_the_errors_after_a_fault_are_folded_into_it(run, gpu):
    result = run(program("faults", "ignores-errors"), gpu.quick())
    gpu.blames(result, FAULTS, "bad-launch")
    assert len(result.findings) <= 2
    assert (result.status, result.summary["errors"]) == (0, 1)
    assert int(printed(result)["failures"]) in ([41] if gpu.name == "nvidia" else range(20, 62))


@simulated_only
@pytest.mark.parametrize("wait", ["finish", "waits", "statuses", "read"])
def test_a_launch_that_amd_refuses_late_did_not_die(run, wait):
    result = run(program("driver_script", "good", "large-local", "good", "finish", wait),
                 simulated(personality="amd"))
    finding = result.finding("local-memory", ("likely", "proven"))
    assert (finding["culprit"]["kernel"], finding["symptom"]["code"]) == ("large_local", -59)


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
