"""Each way to reach memory is found when it is wrong, and left alone when it is right."""
import pytest

from e2e.bounds.generator import generate
from e2e.bounds.support import (CHECKED, RUN_KERNELS, assert_all_checked, assert_finds_what_is_tagged,
                                kernels, notices)
from harness import BUILD, POCL, assert_at


@pytest.mark.sanitize
def test_every_faulty_line_shows_in_one_run(run, device):
    result = run(kernels("faulty.cl"), device | CHECKED)
    assert_finds_what_is_tagged(result, "faulty.cl")
    assert notices(result) == ""
    for finding in result.errors:
        assert finding["certainty"] == "proven"
        assert_at(finding["culprit"], "tests/e2e/bounds/run_kernels.c", "launch")
        by_groups = "async" in finding["access"]["source"]
        assert finding["access"]["count"] == (4 if by_groups else 1)
        assert by_groups or finding["access"]["work_item"] == [37, 0, 0]
    assert 'wrote 4 bytes at tile[-1], 4 bytes before the start of local array "tile" (64 ' in result.text
    assert 'read 16 bytes at work[248], reaching 8 bytes past the end of argument 1 "work"' in result.text
    assert "wrote 16 bytes at work[2], 8 bytes past a multiple of 16, inside argument 1" in result.text
    assert "through the macro at faulty.cl:" in result.text


def test_correct_code_gives_no_finding_and_the_same_result(run, device):
    bare = run(kernels("correct.cl"), device, preload=False)
    result = run(kernels("correct.cl"), device | CHECKED)
    assert_all_checked(result)
    assert result.errors == [], result.text
    assert (result.stdout, result.stderr) == (bare.stdout, bare.stderr)


@pytest.mark.slow
def test_marking_footprints_changes_neither_results_nor_findings(run, device):
    env = device | CHECKED | {"HOST_SECOND_QUEUE": 1}
    result = run(kernels("correct.cl"), env)
    assert_all_checked(result)
    assert result.stdout == run(kernels("correct.cl"), device, preload=False).stdout
    assert_finds_what_is_tagged(run(kernels("faulty.cl"), env), "faulty.cl")


def test_alignment_that_the_original_gets_from_the_optimizer(run, tmp_path):
    (tmp_path / "main.cl").write_text("""#include "arguments.h"
kernel void test_halves(ARGUMENTS) {
    volatile short odd[1] = {1}, own[7] = {0}, many[9] = {0x3c00, 0x4000};
    vstorea_half3((float3)(odd[zero]), 0, (half *)own + 4);
    out[get_global_id(0)] = own[5] + vload_half8(0, (half *)many + 1).s0;
}""")
    result = run(kernels(tmp_path / "main.cl"), POCL | CHECKED)
    assert_all_checked(result)
    assert result.errors == []
    assert result.stdout == run(kernels(tmp_path / "main.cl"), POCL, preload=False).stdout


def test_atomics_of_opencl_3(run, device):
    result = run(kernels("modern.cl", options="-cl-std=CL3.0"), device | CHECKED)
    assert_finds_what_is_tagged(result, "modern.cl")


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_generic_pointers(run, device, version):
    result = run(kernels("generic.cl", options=f"-cl-std=CL{version}"), device | CHECKED)
    if any(finding["rule"] == "build-failure" for finding in result.errors):
        pytest.skip("this driver has no generic address space in this version")
    assert_finds_what_is_tagged(result, "generic.cl")


def test_compile_and_link(run, device):
    result = run(kernels("linked_main.cl", "linked_library.cl", "linked.h"), device | CHECKED)
    assert_finds_what_is_tagged(result, "linked_main.cl", "linked_library.cl")


def test_one_source_compiled_and_linked_with_an_embedded_header(run, device, tmp_path):
    (tmp_path / "peek.h").write_text("int peek(global int *p) { return p[COUNT]; }\n")
    (tmp_path / "main.cl").write_text('#include "arguments.h"\n#include "peek.h"\n'
                                      "kernel void test_alone(ARGUMENTS) { out[0] = peek(work); }\n")
    result = run(kernels(tmp_path / "main.cl", tmp_path / "peek.h"), device | CHECKED)
    assert_all_checked(result)
    access = result.finding("out-of-bounds")["access"]
    assert (access["file"], access["line"]) == ("peek.h", 1)


def test_lines_and_branches_are_those_of_the_user_and_the_driver(run, device, tmp_path):
    (tmp_path / "outer.h").write_text('\n#include "inner.h"\n')
    (tmp_path / "inner.h").write_text("\n\nint peek(global int *p) { return p[COUNT]; }\n")
    (tmp_path / "main.cl").write_text("""#include "arguments.h"
#include "outer.h"
kernel void test_lines(ARGUMENTS) {
    int branches = size;
#if __OPENCL_VERSION__ >= 120 && defined(cl_khr_fp64)
    branches += 10;
#endif
#if defined(__NV_CL_C_VERSION) || __clang_major__ % 2
    branches += 100;
#elif defined(__SPIR__)
    branches += 1000;
#endif
#ifdef __FAST_RELAXED_MATH__
    branches += 10000 * __LINE__;
#endif
    out[get_global_id(0)] = branches;
#ifdef FAULTY
    peek(work);
#line 700 "template.py"
    work[-1] = 0;
#endif
}
""")
    options = f"-I{tmp_path} -D size=4 -cl-fast-relaxed-math -cl-std=CL1.1"
    command = kernels(tmp_path / "main.cl", options=options)
    same = run(command, device | CHECKED)
    assert_all_checked(same)
    assert same.stdout == run(command, device, preload=False).stdout

    result = run(kernels(tmp_path / "main.cl", options=f"{options} -DFAULTY"), device | CHECKED)
    assert sorted((each["access"]["file"], each["access"]["line"], each["access"]["source"])
                  for each in result.allow("out-of-bounds")) == [
        (f"{tmp_path}/inner.h", 3, "int peek(global int *p) { return p[COUNT]; }"),
        ("template.py", 700, "work[-1] = 0;")]


@pytest.mark.parametrize("variant", ["near", "far"])
def test_ray_tracer_gets_its_line(run, device, variant):
    result = run([BUILD / "probes" / "ray_tracer", variant], device | CHECKED)
    assert_all_checked(result)
    finding = result.finding("out-of-bounds")
    assert (finding["access"]["line"], finding["access"]["argument"]) == (6, "rays")
    guard = "let through by the test at ray_tracer.c:14: x <= grid.x && y <= grid.y && z <= grid.z"
    assert guard in result.text
    assert_at(finding["culprit"], "probes/ray_tracer.c", "culprit")
    assert run([BUILD / "probes" / "ray_tracer", "fixed"], device | CHECKED).errors == []


def check_seed(run, device, path, seed, count):
    path.write_text(generate(seed, count, planted=False)[0])
    result = run([RUN_KERNELS, "", path], device | CHECKED, timeout=900)
    assert_all_checked(result)
    assert (result.errors, notices(result)) == ([], ""), result.text
    assert result.stdout == run([RUN_KERNELS, "", path], device, preload=False, timeout=900).stdout

    source, plants = generate(seed, count, planted=True)
    path.write_text(source)
    result = run([RUN_KERNELS, "", path], device | CHECKED, timeout=900)
    assert_all_checked(result)
    fields = ("line", "kind", "argument", "offset", "bytes", "extent")
    found = [(each["culprit"]["kernel"], each["rule"], *(each["access"].get(field) for field in fields),
              each["access"]["work_item"][0])
             for each in result.allow("out-of-bounds") + result.allow("misaligned")]
    assert len(plants) == count
    assert sorted(found) == sorted(tuple(vars(plant).values()) for plant in plants)


def test_generated_kernels(run, device, tmp_path):
    check_seed(run, device, tmp_path / "generated.cl", 0, 8)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 13))
def test_many_generated_kernels(run, device, tmp_path, seed):
    check_seed(run, device, tmp_path / "generated.cl", seed, 25)
