"""The rules on a host and a kernel that disagree about a type."""
import pytest

from assertions import assert_blames, assert_clean, assert_figures, assert_mentions, assert_warns
from harness import (GPU, POCL, REAL_GPU, assert_at, needs_pocl, on_both_sanitizing_gpu, probe,
                     program, sanitize, simulated, without_rewriter)

LAYOUT, VALUE = "probes/data_layout.c", "probes/value_type.c"
# The test driver runs no twin.
REAL = GPU if REAL_GPU else POCL


@pytest.mark.parametrize("variant, words", [
    ("float3", ["vload3"]), ("double", ["float for double"]),
    pytest.param("padded", ["at at 0 (16), id at 16 (4)"], marks=sanitize), ("field", ["age at 8 (4)"]),
])
def test_a_buffer_made_for_smaller_elements(run, variant, words):
    result = run(probe("data_layout", variant), GPU)
    assert_at(assert_warns(result, "data-layout", LAYOUT)["related"][0], LAYOUT, "launch")
    assert_figures(result, "host_size", "size")
    assert_mentions(result, *words)
    assert_clean(run(probe("data_layout", variant, "fixed"), GPU))


@pytest.mark.parametrize("variant, held", [("integers", "integers"), ("lent", "integers"),
                                           ("wide", "doubles"), ("round", "doubles")])
def test_other_numbers_in_a_buffer_of_floats(run, variant, held):
    result = run(probe("data_layout", variant), GPU)
    assert f"seems to hold {held}" in assert_warns(result, "data-layout", LAYOUT)["message"]
    assert_clean(run(probe("data_layout", variant, "fixed"), GPU))


@pytest.mark.parametrize("variant", ["grid", pytest.param("padded", marks=pytest.mark.slow),
                                     pytest.param("field", marks=pytest.mark.slow)])
def test_an_overrun_gives_the_layout_as_its_cause(run, variant):
    result = run(probe("data_layout", variant), REAL | {"CLBLAME_BOUNDS": 1})
    assert_warns(result, "data-layout", LAYOUT)
    overrun = assert_blames(result, "out-of-bounds", LAYOUT, "launch")
    assert "seems made for elements of" in overrun["next"] and "let through" not in result.text
    assert_at(overrun["related"][0], LAYOUT, "culprit")
    assert_clean(run(probe("data_layout", variant, "fixed"), REAL | {"CLBLAME_BOUNDS": 1}))


@needs_pocl
@pytest.mark.parametrize("variant, words",
                         [("struct", ["columns at 8 (8)", "16 bytes"]), ("typedef", ["real"])])
def test_a_value_of_the_wrong_size_that_the_driver_lets_through(run, variant, words):
    result = run(probe("value_type", variant), POCL)
    assert_blames(result, "kernel-arg", VALUE, variant)
    assert_mentions(result, *words)


def test_a_struct_that_the_driver_refuses_is_described(run):
    result = run(probe("value_type", "struct"), GPU if REAL_GPU else simulated(refuse_size=2))
    assert assert_blames(result, "kernel-arg", VALUE, "struct")["symptom"]["code"] == -51
    assert_mentions(result, "columns at 8 (8)")


@pytest.mark.parametrize("variant, value, words", [("integer", 37, "integer 37"), ("float", 37, "number 37"),
                                                   ("float", 640 * 480, "number 307200"),
                                                   ("float", 65536, "number 65536")])
def test_an_integer_for_a_float_and_the_reverse(run, variant, value, words):
    result = run(probe("value_type", variant, value), GPU)
    assert words in assert_warns(result, "kernel-arg", VALUE, variant)["message"]


@on_both_sanitizing_gpu
def test_what_only_looks_wrong(run, device):
    assert_clean(run(program("fitting_data"), device))
    assert_clean(run(probe("value_type", "fixed"), device))


@needs_pocl
def test_the_rewriter_is_started_only_on_a_suspicion_and_may_fail(run, tmp_path):
    starts, rewriter = tmp_path / "starts", tmp_path / "clblame-rewriter"
    rewriter.write_text(f"#!/bin/sh\necho >> {starts}\nexit 1\n")
    rewriter.chmod(0o755)
    env = POCL | without_rewriter(tmp_path)
    assert_clean(run(probe("data_layout", "float3", "fixed"), env))
    assert not starts.exists()
    assert_clean(run(probe("data_layout", "float3"), env))
    assert starts.read_text() == "\n"
