"""Uses of values that nothing wrote are found, and copies of them are left alone."""
import re

import pytest

from e2e.bounds.random_kernels import unwritten
from e2e.bounds.support import CHECKED, KERNELS, assert_all_checked, kernels, notices
from harness import ANY_SEVERITY, BUILD, assert_at, probe

UNINITIALIZED = {"CLBLAME_UNINITIALIZED": 1}
RULE = "uninitialized-read"
PROBE = "probes/uninitialized_read.c"
BUFFER_WRITES = BUILD / "tests" / "e2e" / "bounds" / "buffer_writes"


def assert_finds_what_is_tagged(result, file):
    """Compares the findings with the comments in kernels/uninitialized.cl and its like."""
    assert_all_checked(result)
    lines = enumerate((KERNELS / file).read_text().splitlines(), 1)
    expected = [(number, tag) for number, line in lines for tag in re.findall(r"/\* \? (.*) \*/", line)]
    anywhere = {number for number, tag in expected if "*" in tag}
    found = []
    for finding in result.allow(RULE, severity=ANY_SEVERITY):
        access = finding["access"]
        tag = f"{access['argument']} {'*' if access['line'] in anywhere else access['offset']}"
        found.append((access["line"], f"warning {tag}" if finding["severity"] == "warning" else tag))
    assert sorted(found) == sorted(expected), f"{set(found) ^ set(expected)}\n{result.text}"


def test_every_faulty_line_shows_in_one_run(run, device):
    result = run(kernels("uninitialized.cl"), device | UNINITIALIZED)
    assert_finds_what_is_tagged(result, "uninitialized.cl")
    for finding in result.findings:
        assert finding["certainty"] == "proven"
        assert_at(finding["culprit"], "tests/e2e/bounds/run_kernels.c", "launch")


def test_copies_give_no_finding_and_the_same_result(run, device):
    result = run(kernels("initialized.cl"), device | UNINITIALIZED)
    assert_all_checked(result)
    assert result.findings == [], result.text
    assert result.stdout == run(kernels("initialized.cl"), device, preload=False).stdout


@pytest.mark.parametrize("variant, writers, first, count", [
    ("nothing", [], 0, 256), ("write", ["write"], 256, 192), ("fill", ["fill"], 256, 192),
    ("rows", ["rows"], 60, 16), pytest.param("copy", ["copy", "write"], 256, 192, marks=pytest.mark.sanitize),
    ("map", ["map"], 256, 192), ("kernel", ["kernel"], 256, 192)])
def test_buffer_names_its_creation_and_what_fell_short(run, device, variant, writers, first, count):
    result = run(probe("uninitialized_read", variant), device | UNINITIALIZED)
    finding = result.finding(RULE)
    access = finding["access"]
    assert_at(finding["culprit"], PROBE, "culprit")
    assert (access["line"], access["argument"], access["count"]) == (6, "sums", count)
    assert access["offset"] == 4 * access["work_item"][0] >= first
    assert [each["role"] for each in finding["related"]] == ["created"] + ["written"] * len(writers)
    for related, tag in zip(finding["related"], ["created", *writers]):
        assert_at(related, PROBE, tag)

    fixed = run(probe("uninitialized_read", "fixed", variant), device | UNINITIALIZED)
    assert_all_checked(fixed)
    assert (fixed.findings, notices(fixed)) == ([], "")


@pytest.mark.parametrize("scene", ["in_order", "sub_buffer", "copied_by_kernel", "on_other_queue",
                                   pytest.param("copied_in_halves", marks=pytest.mark.sanitize)])
def test_one_unwritten_element_is_followed(run, device, scene):
    access = run([BUFFER_WRITES, scene, "gap"], device | UNINITIALIZED).finding(RULE)["access"]
    assert (access["line"], access["offset"], access["count"]) == (1, 4 * 1501, 1)
    whole = run([BUFFER_WRITES, scene], device | UNINITIALIZED)
    assert_all_checked(whole)
    assert (whole.findings, notices(whole)) == ([], "")


@pytest.mark.parametrize("scene, reason", [
    ("from_image", ""), ("scattered", "too many separate pieces"), ("unchecked_kernel", "runs unchecked"),
    ("behind_user_event", "waits for a user event")])
def test_what_cannot_be_followed_counts_as_written(run, device, scene, reason):
    env = device | UNINITIALIZED | {"CLBLAME_CACHE": 0, "CLBLAME_REQUIRE_CHECKED": 1}
    result = run([BUFFER_WRITES, scene], env)
    assert result.findings == [], result.text
    assert reason in notices(result)
    assert result.status == bool(reason), result.stderr


@pytest.mark.slow
def test_with_all_checks(run, device):
    env = device | {"CLBLAME_ALL": 1}
    assert_finds_what_is_tagged(run(kernels("uninitialized.cl"), env), "uninitialized.cl")
    result = run(kernels("initialized.cl"), env)
    assert_all_checked(result)
    assert result.stdout == run(kernels("initialized.cl"), device, preload=False).stdout


@pytest.mark.slow
@pytest.mark.parametrize("files, options", [
    (["correct.cl"], ""), (["barriers.cl"], ""), (["unusual.cl"], ""), (["faulty.cl"], ""),
    (["names.cl"], "-Dadd_sat=1 -DCLB_UNIT_SHIFT=0"), (["modern.cl"], "-cl-std=CL3.0"),
    (["initialized.cl"], "-cl-std=CL1.1"), (["initialized.cl"], "-cl-opt-disable"),
    (["linked_main.cl", "linked_library.cl", "linked.h"], "")], ids=lambda value: "".join(value))
def test_other_kernels_do_what_they_do_under_bounds(run, device, files, options):
    def outcome(env):
        result = run(kernels(*files, options=options), device | env)
        assert_all_checked(result)
        faults = result.allow("out-of-bounds") + result.allow("misaligned")
        return result.stdout, sorted(each["access"]["line"] for each in faults)

    assert outcome(UNINITIALIZED) == outcome(CHECKED)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 100, 25))
def test_generated_kernels(device, first):
    batch = [unwritten.kernel_of(seed) for seed in range(first, first + 25)]
    assert unwritten.verdicts(batch, device) == {kernel.name: kernel.expected for kernel in batch}
