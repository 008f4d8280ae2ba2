"""What the host sees of checked launches, and the kinds of memory that it can pass."""
import pytest

from e2e.bounds.support import ALWAYS_TWINS, CHECKED, LAUNCHES, assert_all_checked, notices
from harness import POCL, PRELOAD, line_of


@pytest.fixture
def run_case(run, device):
    return lambda name, **options: run([LAUNCHES, name], device | CHECKED, **options)


def only_access(result):
    return result.finding("out-of-bounds")["access"]


@pytest.mark.sanitize
def test_report_has_the_numbers_and_the_line(run_case):
    result = run_case("overrun")
    assert_all_checked(result)
    access = only_access(result)
    item = access["work_item"][0]
    assert item in (61, 62, 63)
    location, [frame] = access.pop("location"), access.pop("stack")
    assert frame == location | {"function": "shift"} and location["file"].endswith("launches.c")
    assert access == {"kind": "write", "file": "<source>", "line": 3, "argument": "cells", "count": 3,
                      "source": "cells[(int)get_global_id(0) + by] += 1;", "offset": 4 * (item + 3),
                      "bytes": 4, "extent": 256, "work_item": [item, 0, 0]}
    message = result.errors[0]["message"]
    assert message.startswith(
        f"work-item ({item},0,0) wrote 4 bytes at cells[{item + 3}], {4 * (item - 61)} bytes "
        'past the end of argument 0 "cells" (256 bytes, 64 elements, created at ')
    assert message.endswith(f"host.c:{line_of('tests/e2e/bounds/host.c', 'buffer')})")
    assert "3 such accesses at this line" in result.text
    assert "accesses checked in 1 of 1 launch" in result.text


def test_sub_buffer_has_its_own_extent_and_the_write_is_skipped(run_case):
    result = run_case("sub_buffer")
    assert (only_access(result)["extent"], only_access(result)["count"]) == (256, 64)
    assert result.stdout == "untouched\n"


def test_null_buffer(run_case):
    result = run_case("null_buffer")
    assert_all_checked(result)
    assert 'argument 0 "cells" is NULL' in result.finding("out-of-bounds")["message"]


def test_svm_pointer_is_judged_by_its_whole_allocation(run_case):
    result = run_case("svm_argument")
    assert (only_access(result)["offset"], only_access(result)["extent"]) == (512, 512)
    assert result.errors[0]["culprit"]["launch"] == 2
    assert f"launches.c:{line_of('tests/e2e/bounds/launches.c', 'svm')}" in result.errors[0]["message"]


@pytest.mark.sanitize
def test_pointers_stored_in_svm(run_case):
    result = run_case("svm_list")
    assert (only_access(result)["offset"], only_access(result)["extent"]) == (24, 16)
    assert result.errors[0]["culprit"]["launch"] == 2
    assert "past the end of allocation 3" in result.errors[0]["message"]
    assert result.stdout == "7\n"


@pytest.mark.sanitize
def test_exec_info_reaches_the_twin_of_that_kernel_and_its_clone_alone(run):
    spied = {"LD_PRELOAD": f"{PRELOAD} {LAUNCHES.parent}/libexec_info_spy.so"}
    result = run([LAUNCHES, "exec_info"], POCL | CHECKED | ALWAYS_TWINS | spied)
    assert_all_checked(result)
    assert result.stdout == "2 1 2 0 "


def test_nothing_blocks_and_a_wait_for_the_event_brings_the_report(run_case):
    result = run_case("gated")
    assert result.stdout == "a launch\n"
    assert [finding["culprit"]["launch"] for finding in result.allow("out-of-bounds")] == [1, 2]


def test_program_that_never_waits_gets_its_report_at_exit(run_case):
    assert only_access(run_case("never_waits"))["offset"] == 256


@pytest.mark.sanitize
def test_one_launch_among_thousands_in_flight(run_case):
    result = run_case("one_of_many")
    assert_all_checked(result)
    assert [finding["culprit"]["launch"] for finding in result.allow("out-of-bounds")] == [2347]


@pytest.mark.sanitize
def test_threads_share_a_kernel(run_case):
    result = run_case("threads")
    assert_all_checked(result)
    assert only_access(result)["offset"] == 256
    assert [each["count"] for each in result.summary["counts"] if each["rule"] == "out-of-bounds"] == [200]


def test_program_that_is_built_again_gets_a_new_twin(run_case):
    finding = run_case("rebuilt").finding("out-of-bounds")
    assert (finding["culprit"]["call"], finding["culprit"]["launch"]) == ("clEnqueueTask", 2)


def test_cloned_kernel_with_an_offset_on_an_out_of_order_queue(run_case):
    assert only_access(run_case("clone_out_of_order"))["work_item"] == [64, 0, 0]


@pytest.mark.parametrize("name", ["largest_group", "wrong_launch", "teardown"])
def test_program_sees_no_difference(run_case, name):
    bare, result = run_case(name, preload=False), run_case(name)
    assert (result.status, result.stdout) == (0, bare.stdout)
    for rule in ("kernel-arg", "work-size"):
        result.claim(rule, count=name == "wrong_launch")
    if name == "largest_group":
        result.allow("work-group-size", "likely", "warning")
    assert ("registers" in notices(result)) == bool(result.summary["unchecked"])


def test_original_runs_when_the_twin_does_not_fit(run):
    result = run([LAUNCHES, "full_local_memory"], POCL | CHECKED | ALWAYS_TWINS)
    assert result.stdout == run([LAUNCHES, "full_local_memory"], POCL, preload=False).stdout != ""
    assert "local memory, and its twin needs 4 more" in notices(result)
    assert result.summary["checked_launches"] == 0


def test_json_log_has_a_record_for_each_twin(run, device):
    source, binary = run([LAUNCHES, "binary"], device | CHECKED | {"CLBLAME_CACHE": 0}).of_type("twin")
    assert source["kernels"] == binary["kernels"] == 3
    assert "refusal" not in source and "made from a binary" in binary["refusal"]


def test_unknown_binary_runs_unchecked_and_the_log_says_what_to_do(run, device):
    command = [LAUNCHES, "binary"]
    result = run(command, device | CHECKED | {"XDG_CACHE_HOME": "/dev/null"})
    assert result.stdout == run(command, device, preload=False).stdout != ""
    assert (result.summary["checked_launches"], result.summary["launches"]) == (1, 2)
    assert "PYOPENCL_NO_CACHE=1" in notices(result) and "OPENCV_OPENCL_CACHE_ENABLE=0" in notices(result)
