"""The rules on what the host does with its objects: lifetimes, transfers, threads and processes."""
import pytest

from assertions import (assert_blames, assert_clean, assert_figures, assert_mentions, assert_warns,
                        severities_of)
from harness import GPU, assert_at, on_both, on_both_sanitizing_gpu, printed, probe, sanitize

# Each variant of the probe, with its call, the driver's error, and the figures that its report needs.
TRANSFERS = {
    "read": ("clEnqueueReadBuffer", -30, [4004, 4000]),
    "write": ("clEnqueueWriteBuffer", -30, [4004, 4000]),
    "fill": ("clEnqueueFillBuffer", -30, [4004, 4000]),
    "copy": ("clEnqueueCopyBuffer", -30, [4004, 4000]),
    "overlap": ("clEnqueueCopyBuffer", -8, [1500, 1504]),
    "map": ("clEnqueueMapBuffer", -30, [4004, 4000]),
    "read-rect": ("clEnqueueReadBufferRect", -30, [4400, 4000]),
    "copy-rect": ("clEnqueueCopyBufferRect", -30, [4400, 4000]),
    "read-image": ("clEnqueueReadImage", -30, [28, 24]),
    "fill-image": ("clEnqueueFillImage", -30, [28, 24]),
    "copy-image": ("clEnqueueCopyImageToBuffer", -30, [2304]),
}


@on_both
@pytest.mark.parametrize("variant", ["argument", "use", "twice"])
def test_a_release_that_came_too_early(run, device, variant):
    source = "probes/released_object.c"
    # What a driver does with freed memory is undefined, and may be to hang.
    result = run(["timeout", "-sKILL", 20, *probe("released_object", variant)], device)
    finding = assert_blames(result, "released-object", source)
    assert finding["culprit"]["call"] == "clReleaseMemObject"
    related = {site["role"]: site for site in finding["related"]}
    assert_at(related["created"], source, "created")
    assert_at(related["used"], source, variant)


@on_both_sanitizing_gpu
def test_a_release_while_a_command_is_in_flight_is_legal(run, device):
    assert_clean(run(probe("released_object", "argument", "fixed"), device))
    assert_clean(run(probe("released_object", "use", "fixed"), device))


@on_both
@pytest.mark.parametrize("variant", TRANSFERS)
def test_a_transfer_out_of_range(run, device, variant):
    call, code, figures = TRANSFERS[variant]
    result = run(probe("transfer_range", variant), device)
    finding = assert_blames(result, "transfer-range", "probes/transfer_range.c", variant)
    assert (finding["culprit"]["call"], finding["symptom"]["code"]) == (call, code)
    assert_mentions(result, *figures)
    assert_clean(run(probe("transfer_range", variant, "fixed"), device))


@on_both_sanitizing_gpu
def test_a_launch_with_a_buffer_still_mapped(run, device):
    result = run(probe("still_mapped"), device)
    finding = assert_blames(result, "transfer-range", "probes/still_mapped.c")
    assert finding["culprit"]["call"] == "clEnqueueMapBuffer"
    assert_clean(run(probe("still_mapped", "fixed"), device))


@on_both
@pytest.mark.parametrize("variant, tag, certainty, first_severity", [
    ("unmapped", "write", "proven", "error"), ("constant", "read", "proven", "error"),
    ("protected", "read", "likely", "warning"),
])
def test_host_memory_that_cannot_be_used(run, device, variant, tag, certainty, first_severity):
    result = run(probe("host_memory", variant), device)
    assert_blames(result, "host-memory", "probes/host_memory.c", tag, certainty, ("warning", "error"))
    assert severities_of(result, "host-memory")[0] == first_severity
    assert_figures(result, "size")
    assert_clean(run(probe("host_memory", variant, "fixed"), device))


@on_both
def test_an_input_that_nothing_wrote(run, device):
    result = run(probe("unwritten_buffer"), device)
    finding = assert_warns(result, "unwritten-buffer", "probes/unwritten_buffer.c")
    assert finding["culprit"]["call"] == "clCreateBuffer"
    assert_mentions(result, "copy", 256)


def test_flags_from_the_side_of_the_host_get_advice_about_flags(run):
    finding = assert_warns(run(probe("host_side_flags"), GPU), "unwritten-buffer", "probes/host_side_flags.c")
    assert "CL_MEM_WRITE_ONLY" in finding["next"] and "upload" not in finding["next"]
    assert_clean(run(probe("host_side_flags", "fixed"), GPU))


@pytest.mark.parametrize("variant", ["write", "fill", "copy", "map"])
def test_each_way_to_write_an_input(run, variant):
    assert_clean(run(probe("unwritten_buffer", variant, "fixed"), GPU))


@on_both_sanitizing_gpu
def test_a_kernel_shared_by_two_threads(run, device):
    result = run(probe("kernel_race"), device)
    finding = assert_warns(result, "kernel-race", "probes/kernel_race.c")
    assert (finding["culprit"]["call"], finding["culprit"]["kernel"]) == ("clSetKernelArg", "scale")
    assert_mentions(result, "factor")
    assert_clean(run(probe("kernel_race", "fixed"), device))


@on_both
def test_a_call_in_a_forked_child(run, device, tmp_path):
    result = run(probe("fork"), device)
    first, *_ = result.allow("fork")
    assert_at(first["culprit"], "probes/fork.c", "culprit")
    assert len(list(tmp_path.glob("*/clblame.*.log"))) == 2


@on_both
def test_a_fork_before_the_first_call(run, device):
    assert_clean(run(probe("fork", "fixed"), device))


@on_both
@pytest.mark.parametrize("variant, code, words", [
    ("flags", -30, ["CL_INVALID_VALUE", "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY", 1234]),
    ("wait-list", -57, ["CL_INVALID_EVENT_WAIT_LIST"]),
], ids=["flags", "wait-list"])
def test_any_other_call_that_fails(run, device, variant, code, words):
    result = run(probe("api_error", variant), device)
    assert assert_blames(result, "api-error", "probes/api_error.c", variant)["symptom"]["code"] == code
    assert_mentions(result, *words)
    assert_clean(run(probe("api_error", variant, "fixed"), device))


@sanitize
def test_a_failed_query_is_a_note(run):
    result = run(probe("api_error", "query"), GPU)
    assert_blames(result, "api-error", "probes/api_error.c", "query", severity="note")
    assert (result.status, printed(result)["known"], result.summary["notes"]) == (0, "0", 1)
