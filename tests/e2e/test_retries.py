"""A failure that the program gets past is a note. One that it ignores, or dies of, is an error."""
import signal

import pytest

from assertions import assert_blames
from harness import (BUILD, GPU, POCL, needs_pocl, on_both, on_both_sanitizing_gpu, printed, program,
                     sanitize, simulated, simulated_only)

SOURCE = "tests/programs/retries.c"
EXITCODE = {"CLBLAME_EXITCODE": 42}
RULES = {"build": "build-failure", "buffer": "buffer-size", "group": "work-group-size", "name": "kernel-name"}


def assert_handled(result, rule, tag):
    assert (result.status, result.errors, result.summary["errors"]) == (0, [], 0), result.text
    assert "error[" not in result.stderr
    return assert_blames(result, rule, SOURCE, tag, severity="note")


@on_both_sanitizing_gpu
@pytest.mark.parametrize("variant", RULES)
def test_a_call_that_works_when_tried_again(run, device, variant):
    assert_handled(run(program("retries", variant, "fixed"), device | EXITCODE), RULES[variant], variant)
    ignored = run(program("retries", variant), device | EXITCODE)
    assert ignored.status == 42
    assert ignored.errors == [assert_blames(ignored, RULES[variant], SOURCE, variant)]
    ignored.claim("api-error", severity="note", count=int(variant == "buffer"))


def test_a_misspelt_kernel_name_is_an_error_whatever_follows(run):
    assert_blames(run(program("retries", "misspelt", "fixed"), GPU), "kernel-name", SOURCE, "name")


@sanitize
@simulated_only
def test_an_image_format_that_is_only_tried(run):
    assert_handled(run(program("retries", "format", "fixed"), GPU | EXITCODE), "image-format", "format")
    assert_blames(run(program("retries", "format"), GPU), "image-format", SOURCE, "format")


@on_both
def test_null_may_be_released_but_not_used(run, device):
    released = run(program("retries", "null", "fixed"), device | EXITCODE)
    assert (released.status, printed(released)["code"]) == (0, "-38")
    released.finding("api-error", severity="note")
    used = run(program("retries", "null"), device | EXITCODE)
    assert (used.status, used.finding("api-error")["symptom"]["code"]) == (42, -38)


@simulated_only
def test_the_next_buffer_does_not_excuse_one_that_reaches_a_kernel(run):
    assert_handled(run(program("retries", "null-argument", "fixed"), GPU), "buffer-size", "null-argument")
    result = run(program("retries", "null-argument"), GPU)
    assert_blames(result, "buffer-size", SOURCE, "null-argument")
    result.finding("device-fault")


@needs_pocl
def test_the_launcher_settles_what_a_process_left_open(run):
    def launched(*arguments):
        command = [BUILD / "clblame", "--exitcode=42", "--", *program("retries", "leaves", *arguments)]
        return run(command, POCL, preload=False)

    handled, left_open = launched("fixed"), launched()
    assert (handled.status, left_open.status) == (0, 42)
    assert "error[build-failure]" in left_open.stderr and "error[" not in handled.stderr
    for result in handled, left_open:
        result.allow("build-failure", severity="note")


@on_both
def test_an_abort_raises_an_open_failure(run, device):
    result = run(program("retries", "aborts"), device)
    assert result.status == -signal.SIGABRT
    assert_blames(result, "build-failure", SOURCE, "build")
    assert_blames(run(program("retries", "aborts", "fixed"), device), "build-failure", SOURCE, "build",
                  severity="note")


@needs_pocl
def test_a_debugger_is_stopped_at_the_failing_call(run):
    result = run(program("retries", "build"), POCL | {"CLBLAME_BREAK": 1})
    assert (result.status, printed(result).get("code")) == (-signal.SIGTRAP, None)
    assert_blames(result, "build-failure", SOURCE, "build")


@simulated_only
@pytest.mark.parametrize("variant, rule, words", [
    ("svm", "api-error", "does not say why"),
    ("svm-size", "buffer-size", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
    ("svm-fine", "api-error", "no fine-grained SVM"),
    ("svm-alignment", "api-error", "power of two"),
])
def test_a_failed_svm_allocation(run, variant, rule, words):
    device = simulated(refuse_svm=int(variant == "svm")) | EXITCODE
    result = run(program("retries", variant), device)
    finding = assert_blames(result, rule, SOURCE, "svm")
    assert (result.status, finding["culprit"]["call"]) == (42, "clSVMAlloc")
    assert words in finding["message"]
    assert_handled(run(program("retries", variant, "fixed"), device), rule, "svm")
