"""Accesses that are inside their object and still wrong, pixels, and pointers that outlast a launch."""
import re
import subprocess

import pytest

from assertions import assert_blames, assert_clean
from e2e.bounds.rewriter import REWRITER
from e2e.bounds.support import (CHECKED, KERNELS, RUN_KERNELS, assert_all_checked,
                                assert_finds_what_is_tagged, kernels, notices)
from harness import POCL, assert_at, printed, probe

RUN_IMAGES = RUN_KERNELS.with_name("run_images")


def run_tagged(run, device, file):
    result = run(kernels(file), device | CHECKED)
    assert_finds_what_is_tagged(result, file)
    assert notices(result) == ""
    return result


@pytest.mark.sanitize
def test_indices_that_leave_their_row_or_field(run, device):
    result = run_tagged(run, device, "rows.cl")
    assert "index -1 leaves the row tile[1], of 8 elements, but stays inside local array" in result.text
    assert "index 2 leaves the field nests->pairs, of 2 elements, but stays inside argument 1" in result.text
    assert "which was still made" in result.text


def test_accesses_that_flags_forbid(run, device):
    run_tagged(run, device | {"HOST_FLAGS": 1}, "flags.cl")


def test_second_twin_is_built_only_for_a_kernel_that_may_go_against_the_flags(run, tmp_path):
    fair = "kernel void test_1(ARGUMENTS) { global int *to = out + 1; *to = work[1]; }\n"
    foul = "kernel void test_2(ARGUMENTS) { if (zero) *(zero > 1 ? out : work) = 1; }\n"
    for twins, source in enumerate([fair, fair + foul + foul.replace("_2", "_3")], 1):
        (tmp_path / "main.cl").write_text(f'#include "arguments.h"\n{source}')
        result = run(kernels(tmp_path / "main.cl"), POCL | CHECKED | {"HOST_FLAGS": 1})
        assert_all_checked(result)
        assert (result.findings, len(result.of_type("twin"))) == ([], twins)


def test_local_memory_declared_with_too_little_alignment(run, device):
    result = run_tagged(run, device, "alignment.cl")
    assert 'needs an alignment of 16, but only 8 is declared for local array "some"' in result.text


@pytest.mark.slow
@pytest.mark.parametrize("file", ["rows.cl", "flags.cl", "alignment.cl"])
def test_checks_that_are_calls_find_the_same(run, device, tmp_path, file):
    """With this many accesses beside them, none is inlined."""
    ballast = " ".join(f"out[zero + {i % 64}] = {i};" for i in range(1100))
    text = (KERNELS / file).read_text()
    (tmp_path / file).write_text(text.replace(" return;", f" return; if (zero) {{ {ballast} }}", 1))
    flags = {"HOST_FLAGS": 1} if file == "flags.cl" else {}
    assert_finds_what_is_tagged(run(kernels(tmp_path / file), device | CHECKED | flags), file)


def test_pointers_in_constants(run, device):
    run_tagged(run, device, "constant_pointers.cl")


@pytest.mark.parametrize("options", ["", pytest.param("-DAPART", marks=pytest.mark.slow)])
def test_pointers_in_global_variables(run, device, options):
    command = kernels("global_pointers.cl", options=f"-cl-std=CL2.0 {options}")
    # Two addresses may share an entry of the twin's table. It then says that one was not checked.
    for _ in range(4):
        result = run(command, device | CHECKED)
        if "leads to no known object" not in result.text:
            break
        result.allow("out-of-bounds")
    if result.allow("build-failure"):
        pytest.skip("this driver has no program-scope variables in global memory")
    if options and re.search(r"PoCL.*driver 3\.", result.text):
        result.allow("out-of-bounds")
        pytest.skip("PoCL 3 gives each kernel its own copy of the variables")
    assert_finds_what_is_tagged(result, "global_pointers.cl")
    assert notices(result) == ""
    assert 'past the end of the object (32 bytes) that a pointer in "kept"' in result.text


@pytest.mark.sanitize
def test_pixels_outside_their_image(run, device):
    result = run([RUN_IMAGES, KERNELS / "images.cl", 1], device | CHECKED)
    assert_all_checked(result)
    lines = (KERNELS / "images.cl").read_text().splitlines()
    expected = [(number, tag) for number, line in enumerate(lines, 1)
                for tag in re.findall(r"/\* ! (.*) \*/", line)]
    accesses = [finding["access"] for finding in result.allow("out-of-bounds")]
    assert sorted((each["line"], f"{each['kind']} {each['argument']} {','.join(map(str, each['pixel']))}")
                  for each in accesses) == expected
    assert 'wrote pixel (7,3,2), outside argument 6 "solid" (an image of 8 x 4 x 2 pixels' in result.text


def test_program_scope_sampler_keeps_its_name():
    twin = subprocess.run([REWRITER, "--twin", KERNELS / "images.cl"], capture_output=True, text=True).stdout
    assert "read_imagef ( flat , scaled , __clb_at)" in twin


def test_pixels_inside_their_image(run, device):
    command = [RUN_IMAGES, KERNELS / "images.cl", 0]
    result = run(command, device | CHECKED)
    assert_all_checked(result)
    assert (result.findings, notices(result)) == ([], "")
    assert result.stdout == run(command, device, preload=False).stdout


@pytest.mark.parametrize("name, variant, rule, severity, line, words", [
    ("buffer_access", "read_only", "buffer-access", "error", 3, "created with CL_MEM_READ_ONLY at "),
    ("buffer_access", "write_only", "buffer-access", "error", 3, "created with CL_MEM_WRITE_ONLY at "),
    ("buffer_access", "mapped", "buffer-access", "error", 3, "still mapped by clEnqueueMapBuffer at "),
    ("buffer_access", "partly_mapped", "buffer-access", "warning", 3, "only a part is mapped"),
    ("image_access", "write", "out-of-bounds", "error", 5, 'outside argument 1 "to" (an image of 16 x 8 '),
    ("image_access", "read", "out-of-bounds", "error", 4, 'outside argument 0 "from" (an image of 8 x 16 '),
    ("stray_index", "row", "out-of-bounds", "warning", 5, "index 8 leaves the row tile[1], of 8 elements"),
    ("stray_index", "field", "out-of-bounds", "warning", 11, "index 8 leaves the field players->scores"),
    ("local_alignment", "array", "misaligned", "warning", 3, 'only 4 is declared for local array "own"'),
    ("local_alignment", "argument", "misaligned", "warning", 3, 'only 4 is declared for argument 2 "given"'),
])
def test_probe(run, device, name, variant, rule, severity, line, words):
    result = run(probe(name, variant), device | CHECKED)
    assert_all_checked(result)
    finding = assert_blames(result, rule, f"probes/{name}.c", severity=severity)
    assert (finding["access"]["line"], words in finding["message"]) == (line, True), result.text
    fixed = run(probe(name, "fixed", variant), device | CHECKED)
    assert_clean(fixed)
    assert printed(result) == printed(fixed)
    if rule == "buffer-access":
        [related] = finding["related"]
        assert related["role"] == ("mapped" if "mapped" in variant else "created")
        assert_at(related, f"probes/{name}.c", related["role"])


def test_write_to_a_buffer_that_is_mapped_for_writing_gets_its_line(run, device):
    result = run(probe("still_mapped"), device | CHECKED)
    result.finding("transfer-range")
    assert_at(result.finding("buffer-access")["related"][0], "probes/still_mapped.c", "culprit")
    assert_clean(run(probe("still_mapped", "fixed"), device | CHECKED))
