"""A program that the specification or an extension allows gets no error, and its nearest wrong twin does."""
import pytest

from assertions import assert_blames, assert_clean, assert_warns
from harness import on_both, printed, program, simulated, simulated_only

SOURCE = "tests/programs/legal.c"


@simulated_only
@pytest.mark.parametrize("variant, personality, rule, tag", [
    ("large-group", "amd", "work-group-size", "launch"),
    ("non-uniform", "unknown", "work-size", "launch"),
    ("plane", "intel", "transfer-range", "plane"),
    ("default-queue", "amd", "released-object", "default-queue"),
    ("device-address", "rusticl", "released-object", "device-address"),
])
def test_what_one_vendor_allows(run, variant, personality, rule, tag):
    device = simulated(personality=personality)
    assert_clean(run(program("legal", variant, "fixed"), device))
    assert_blames(run(program("legal", variant), device), rule, SOURCE, tag)


@simulated_only
def test_no_cancelled_event_is_forgotten(run):
    result = run(program("legal", "cancellations"), simulated())
    assert int(printed(result)["wait"]) < 0
    assert "user event" in result.finding("api-error", severity="note")["message"]


@on_both
def test_a_mapped_buffer_is_an_error_only_if_the_kernel_surely_touches_it(run, device):
    assert_warns(run(program("legal", "mapped", "fixed"), device), "transfer-range", SOURCE, "mapped")
    assert_blames(run(program("legal", "mapped"), device), "transfer-range", SOURCE, "mapped")


@simulated_only
def test_an_enqueued_free_counts_only_where_it_must_come_first(run):
    assert_clean(run(program("legal", "deferred-free", "fixed"), simulated()))
    result = run(program("legal", "deferred-free"), simulated())
    culprit = assert_warns(result, "released-object", SOURCE, "deferred-free")["culprit"]
    assert culprit["call"] == "clEnqueueSVMFree"


@on_both
def test_a_pointer_type_with_image_in_its_name(run, device):
    assert_clean(run(program("legal", "pointer-named-image"), device))


@simulated_only
def test_finish_still_waits_where_it_skips_flushed_commands(run):
    device = simulated(personality="rusticl", finish_skips_flushed=1)
    result = run(program("finish_waits"), device)
    assert_clean(result)
    assert result.stdout == run(program("finish_waits"), device, preload=False).stdout
    assert "status=0" in result.stdout
