"""Backtraces name the program's own functions and lines, however it was linked."""
import subprocess

import pytest

from assertions import assert_mentions
from harness import GPU, assert_at, line_of, program, sanitize

SITE = "tests/programs/stack_site.c"
MAIN = "tests/programs/stack_main.c"


@pytest.mark.parametrize("linkage", ["pie", "fixed_address", pytest.param("shared", marks=sanitize)])
def test_frames_start_at_the_caller_and_include_inlined_ones(run, linkage):
    result = run(program(f"stack_{linkage}"), GPU)
    stack = result.finding("api-error")["culprit"]["stack"]
    expected = [("create_inlined", SITE, "inner"), ("stack_site", SITE, "outer"), ("main", MAIN, "main")]
    assert len(stack) >= len(expected)
    for frame, (function, source, tag) in zip(stack, expected):
        assert (frame["function"], frame["line"]) == (function, line_of(source, tag))
        assert frame["file"].endswith(source)
        assert_mentions(result, function, f"{source}:{frame['line']}")


@sanitize
def test_cxx_names_are_demangled(run):
    culprit = run(program("stack_names"), GPU).finding("api-error")["culprit"]
    assert "solver::Grid<float>::allocate" in culprit["stack"][0]["function"]
    assert_at(culprit, "tests/programs/stack_names.cpp", "culprit")


def test_the_frames_of_opencl_hpp_are_left_out(run):
    culprit = run(program("stack_bindings"), GPU).finding("api-error")["culprit"]
    assert [frame["function"] for frame in culprit["stack"]] == ["main"]
    assert_at(culprit, "tests/programs/stack_bindings.cpp", "culprit")


def test_a_stripped_program_gets_module_and_offset(run):
    first, second = (run(program("stack_stripped"), GPU) for _ in range(2))
    frame = first.finding("api-error")["culprit"]["stack"][0]
    assert frame["module"].endswith("stack_stripped") and "line" not in frame
    # An offset, unlike an address, is the same wherever the program was loaded.
    assert frame["offset"] == second.finding("api-error")["culprit"]["stack"][0]["offset"]
    assert "stack_stripped+0x" in first.text


@pytest.mark.parametrize("strip", [[], ["--remove-section=.note.gnu.build-id"]], ids=["build-id", "checksum"])
def test_a_debug_file_from_another_build_gives_no_line(run, tmp_path, strip):
    def objcopy(*arguments):
        subprocess.run(["objcopy", *arguments], check=True, cwd=tmp_path)

    def first_frame():
        return run([tmp_path / "split"], GPU).finding("api-error")["culprit"]["stack"][0]

    objcopy("--only-keep-debug", *program("stack_pie"), "split.debug")
    objcopy("--strip-debug", "--add-gnu-debuglink=split.debug", *strip, *program("stack_pie"), "split")
    assert first_frame()["line"] == line_of(SITE, "inner")
    objcopy("--only-keep-debug", *program("faults"), "split.debug")
    assert "line" not in first_frame()
