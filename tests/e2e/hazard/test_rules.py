"""queue-race and pending-transfer: each mistake, each way to wait, and correct programs that look wrong."""
import pytest

from assertions import assert_blames, assert_clean, assert_figures, assert_mentions, assert_warns
from harness import (GPU, POCL, assert_at, needs_pocl, on_both, probe, program, sanitize, simulated,
                     simulated_only)

RACE = "probes/queue_race.c"
PENDING = "probes/pending_transfer.c"
ORDERINGS = "tests/e2e/hazard/orderings.c"
MOCK = simulated(personality="mock")

# Each variant of the probe, with the tags of its two commands and what the report must say.
RACES = {
    "queues": ("upload", "download", ["bytes 1000 to 4095 of buffer 1", "clFinish on queue 2"]),
    "out-of-order": ("upload", "download", ["bytes 1000 to 4095", "barrier"]),
    "threads": ("upload", "download", ["bytes 1000 to 4095", "threads"]),
    "sub-buffers": ("low", "high", ["bytes 4096 to 4099 of buffer 1", "buffer 2", "buffer 3"]),
    "image": ("upload", "image", ["bytes 400 to 599 of buffer 1", "image 1"]),
    "svm": ("svm-fill", "svm-copy", ["bytes 1200 to 1999 of allocation 1"]),
    "rectangles": ("left", "right", ["bytes 351 to 351", "10 rows of 32 bytes"]),
    "map": ("upload", "map", ["bytes 64 to 191"]),
    "unmap": ("unmap", "after-unmap", ["bytes 64 to 191"]),
    "staging": ("stage", "forward", ["3000 bytes of host memory"]),
}


@pytest.mark.parametrize("variant", RACES)
def test_two_transfers_that_nothing_orders(run, variant):
    first, second, words = RACES[variant]
    result = run(probe("queue_race", variant), GPU)
    finding = assert_blames(result, "queue-race", RACE, second)
    [other] = finding["related"]
    assert_at(other, RACE, first)
    assert f"add the event of {other['call']} at " in finding["next"]
    assert_mentions(result, *words)
    assert_clean(run(probe("queue_race", variant, "fixed"), GPU))


@on_both
def test_a_race_of_kernels_is_a_warning(run, device):
    result = run(probe("queue_race", "kernel"), device)
    finding = assert_warns(result, "queue-race", RACE, "consume")
    assert_at(finding["related"][0], RACE, "produce")
    assert_mentions(result, '"in"', '"out"')
    assert_clean(run(probe("queue_race", "kernel", "fixed"), device))


@pytest.mark.parametrize("arguments, tag, words", [
    (["changed"], "upload", "was changed"),
    (["changed", 1 << 24], "upload", "was changed"),
    (["freed", 200], "upload", "was freed"),
    (["freed", 1 << 26], "upload", "was freed or unmapped"),
    (["freed-read", 200], "download", "was freed"),
    (["freed-read", 20000], "download", "was freed"),
    (["freed-read", 1 << 26], "download", "was freed or unmapped"),
], ids=lambda value: "-".join(map(str, value)) if isinstance(value, list) else "")
def test_host_memory_that_is_not_left_alone(run, arguments, tag, words):
    result = run(probe("pending_transfer", *arguments), GPU)
    assert words in assert_blames(result, "pending-transfer", PENDING, tag)["message"]
    assert_figures(result, "size")
    assert_clean(run(probe("pending_transfer", *arguments, "fixed"), GPU))


@pytest.mark.parametrize("variant, tag, words", [
    pytest.param("rectangle", "tile", "bytes 320 to 335", marks=sanitize),
    ("returned", "local", "stack frame"),
    ("host-ptr", "lend", "CL_MEM_USE_HOST_PTR"),
])
def test_other_memory_that_a_command_still_needs(run, variant, tag, words):
    result = run(probe("pending_transfer", variant), GPU)
    finding = assert_blames(result, "pending-transfer", PENDING, tag)
    assert_mentions(result, words)
    if variant == "host-ptr":
        assert_at(finding["related"][0], PENDING, "use")
    assert_clean(run(probe("pending_transfer", variant, "fixed"), GPU))


@pytest.mark.parametrize("variant, tag", [("unawaited", "never"), ("held", "held")])
def test_what_may_do_no_harm_is_a_warning(run, variant, tag):
    assert_warns(run(probe("pending_transfer", variant), GPU), "pending-transfer", PENDING, tag)
    assert_clean(run(probe("pending_transfer", variant, "fixed"), GPU))


def on(device, variants, *marks):
    return [pytest.param(device, variant, id=variant, marks=marks) for variant in variants.split()]


@pytest.mark.parametrize("device, variant", [
    *on(GPU, "many-events status callback thread blocking third-queue reused-handle"),
    *on(POCL, "profiling native destructor", needs_pocl),
    *on(MOCK, "unknown command-buffer blocking-free", simulated_only, sanitize),
])
@pytest.mark.allows("api-error", severity="note")
def test_each_way_to_learn_that_a_command_has_ended(run, device, variant):
    result = run(program("hazard_orderings", variant), device)
    assert_blames(result, "queue-race", ORDERINGS, "download")
    # What a command buffer writes is not known, so a change may be its doing.
    if variant != "command-buffer":
        assert_blames(result, "pending-transfer", ORDERINGS, "upload")
    result = run(program("hazard_orderings", variant, "fixed"), device)
    assert (result.status, result.summary["errors"], result.summary["warnings"]) == (0, 0, 0), result.text
    assert any("were off" in notice for notice in result.notices) == (variant in ("native", "unknown"))


@pytest.mark.parametrize("device, variant", [
    *on(GPU, "two-buffers two-slots shared-input tiles pinned coroutine"),
    *on(GPU, "through-host through-lent", simulated_only),
    *on(GPU, "freed-by-callback crowd threads", sanitize),
])
def test_correct_programs_get_nothing(run, device, variant):
    result = run(program("hazard_patterns", variant), device)
    assert_clean(result)
    assert any("may have missed" in notice for notice in result.notices) == (variant == "crowd")
