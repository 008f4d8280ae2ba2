"""The rules on how much memory a program asks for: local, private, constant and global, and leaks."""
import signal

import pytest

from assertions import (assert_blames, assert_clean, assert_figures, assert_mentions, assert_symptom,
                        assert_warns, severities_of)
from harness import (GPU, POCL, line_of, needs_pocl, on_both, on_both_sanitizing_gpu, probe, program,
                     sanitize, simulated, simulated_only, with_stack_of_8_mib)

SMALL_CARD = simulated(memory=64 << 20)


@sanitize
def test_a_local_argument_that_grows(run):
    source = "probes/local_memory.c"
    result = run(probe("local_memory"), GPU)
    finding = assert_blames(result, "local-memory", source)
    assert (finding["culprit"]["call"], finding["culprit"]["kernel"]) == ("clSetKernelArg", "multiply")
    assert_symptom(finding, "clEnqueueNDRangeKernel", -5, source)
    assert_figures(result, "a_tile", "b_tile", "limit")
    assert_mentions(result, "a_tile", "b_tile")


@needs_pocl
def test_local_memory_is_reported_before_the_driver_aborts(run):
    result = run(probe("local_memory"), POCL)
    assert_blames(result, "local-memory", "probes/local_memory.c")
    assert_figures(result, "a_tile", "limit")
    # PoCL 5 counts no static use.
    if "PoCL HSTR: pthread" in result.text:
        assert_figures(result, "static")
    assert result.status in (1, -signal.SIGABRT)


def test_exactly_the_local_limit_is_too_much_for_nvidia(run):
    result = run(probe("local_limit"), GPU)
    finding = assert_blames(result, "local-memory", "probes/local_limit.c")
    assert_symptom(finding, "clEnqueueTask", -5, "probes/local_limit.c")
    assert_figures(result, "used", "limit")


@needs_pocl
def test_exactly_the_local_limit_fits_on_pocl(run):
    assert_clean(run(probe("local_limit"), POCL))


@simulated_only
def test_static_local_memory_blames_the_build(run):
    result = run(probe("local_memory", "static"), simulated())
    finding = assert_blames(result, "local-memory", "probes/local_memory.c", "build")
    assert finding["culprit"]["call"] == "clBuildProgram"
    assert_figures(result, "static", "limit")


def test_private_memory(run):
    source = "probes/private_memory.c"
    result = run(probe("private_memory"), GPU)
    finding = assert_blames(result, "private-memory", source, certainty="likely")
    assert finding["culprit"]["call"] == "clBuildProgram"
    assert_symptom(finding, "clEnqueueTask", -5, source)
    assert severities_of(result, "private-memory") == ["warning", "error"]
    assert_mentions(result, 600000)


@needs_pocl
def test_private_memory_on_a_driver_that_does_not_report_it(run):
    result = run(probe("private_memory"), POCL)
    assert_warns(result, "private-memory", "probes/private_memory.c")
    assert_mentions(result, 600000, "bins")


@needs_pocl
def test_a_group_of_the_drivers_choice_that_will_overflow_a_stack(run):
    result = run(with_stack_of_8_mib(program("private_arrays", "used")), POCL)
    assert_blames(result, "private-memory", "tests/programs/private_arrays.c", "culprit", "likely")
    assert_mentions(result, 65536, 8 << 20, "window")
    assert result.status == -signal.SIGSEGV


@needs_pocl
@pytest.mark.parametrize("arguments", [("used", 64), ("unused", 256)])
def test_private_arrays_that_fit_a_stack(run, arguments):
    assert_clean(run(with_stack_of_8_mib(program("private_arrays", *arguments)), POCL))


def test_constant_arguments_that_pass_the_limit_together(run):
    result = run(probe("constant_total"), GPU)
    assert_warns(result, "constant-memory", "probes/constant_total.c")
    assert_figures(result, "total", "limit")
    assert_clean(run(probe("constant_total", "fixed"), GPU))


@on_both
def test_constant_memory_is_a_warning_where_it_runs(run, device):
    result = run(probe("constant_memory"), device)
    assert_warns(result, "constant-memory", "probes/constant_memory.c")
    assert_figures(result, "size", "limit")


@simulated_only
def test_constant_memory_is_an_error_where_it_is_refused(run):
    source = "probes/constant_memory.c"
    result = run(probe("constant_memory"), simulated(strict_constant=1))
    finding = assert_blames(result, "constant-memory", source, certainty="likely")
    assert_symptom(finding, "clEnqueueTask", -5, source)
    assert severities_of(result, "constant-memory") == ["warning", "error"]


@simulated_only
@sanitize
def test_overcommit_that_fails_at_a_small_read(run):
    source = "probes/overcommit.c"
    result = run(probe("overcommit"), SMALL_CARD)
    finding = assert_blames(result, "memory-overcommit", source, certainty="likely")
    assert_symptom(finding, "clEnqueueReadBuffer", -4, source)
    assert severities_of(result, "memory-overcommit") == ["warning", "error"]
    # Who holds the memory: six textures of 4 MiB from the other site.
    assert_mentions(result, 64 << 20, 24 << 20, f"overcommit.c:{line_of(source, 'textures')}")


@simulated_only
def test_overcommit_that_is_never_touched_is_a_warning(run):
    result = run(probe("overcommit"), simulated())
    assert_warns(result, "memory-overcommit", "probes/overcommit.c")


@simulated_only
@pytest.mark.parametrize("command", [
    probe("overcommit", "fixed"), program("memory_views", "sub-buffers"),
    program("memory_views", "host-backed"), program("memory_views", "one-at-a-time"),
    probe("leak", "bytes", "fixed"),
], ids=["half", "sub-buffers", "host-backed", "one-at-a-time", "released"])
def test_what_fits_a_small_card(run, command):
    assert_clean(run(command, SMALL_CARD))


@simulated_only
@on_both
def test_a_single_buffer_that_is_too_large(run, device):
    result = run(probe("buffer_size"), device)
    finding = assert_blames(result, "buffer-size", "probes/buffer_size.c")
    assert finding["symptom"]["code"] == -61
    assert_figures(result, "size", "limit")


@pytest.mark.parametrize("variant", ["buffers", pytest.param("events", marks=sanitize), "queues", "contexts"])
def test_a_site_that_keeps_leaking(run, variant):
    result = run(probe("leak", variant), GPU)
    assert_warns(result, "leak", "probes/leak.c", variant)


@pytest.mark.parametrize("launches, words",
                         [(1000, "1000 events at exit"), (10500, "10000 events, and keeps")])
def test_events_that_leak_in_a_program_that_never_waits(run, launches, words):
    result = run(probe("event_leak", launches), GPU)
    assert words in assert_warns(result, "leak", "probes/event_leak.c")["message"]
    assert_clean(run(probe("event_leak", "fixed", launches), GPU))


@simulated_only
@sanitize
def test_a_leak_that_exhausts_the_device(run):
    result = run(probe("leak", "bytes"), simulated(memory=256 << 20))
    finding = assert_blames(result, "leak", "probes/leak.c", "buffers", "likely")
    result.claim("memory-overcommit", "likely", "warning")
    assert_symptom(finding, "clEnqueueWriteBuffer", -4, "probes/leak.c")
    # The first record came while all was still well.
    assert severities_of(result, "leak") == ["warning", "error"]


@pytest.mark.parametrize("variant", ["buffers", "queues", "contexts"])
def test_the_same_loops_with_their_releases(run, variant):
    assert_clean(run(probe("leak", variant, "fixed"), GPU))


@on_both_sanitizing_gpu
def test_the_corrected_matrix_product(run, device):
    assert_clean(run(probe("local_memory", "fixed"), device))


@on_both
@pytest.mark.parametrize("name", ["local_limit", "private_memory", "constant_memory", "buffer_size"])
def test_the_other_corrected_probes(run, device, name):
    assert_clean(run(probe(name, "fixed"), device))
