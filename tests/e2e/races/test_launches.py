"""What depends on the launch: its shape, its arguments, and the room that the device has."""
import pytest

from assertions import assert_blames, assert_clean
from e2e.bounds.support import assert_all_checked, kernels
from e2e.races.support import RACES, TWINS_ONLY, lines_of
from harness import BUILD, probe, simulated, simulated_only

REQUIRED = RACES | {"CLBLAME_REQUIRE_CHECKED": 1}
VARIANTS = [pytest.param("tile", marks=pytest.mark.slow), pytest.param("same", marks=pytest.mark.sanitize),
            "overlap", pytest.param("largest", marks=pytest.mark.slow)]


def sides_of_race(run, device, variant):
    result = run(probe("data_race", variant), device | RACES)
    assert_all_checked(result)
    assert result.summary["unchecked"] == []
    result.allow("work-group-size", "likely", "warning")
    finding = assert_blames(result, "data-race", "probes/data_race.c")
    assert (finding["access"]["kind"], finding["other_access"]["kind"]) == ("write", "read")
    return lines_of(finding), finding["access"], finding["other_access"]


@pytest.mark.slow
def test_work_items_of_two_dimensions(run, device):
    lines, write, read = sides_of_race(run, device, "tile")
    (x, y, _), (other_x, other_y, _) = write["work_item"], read["work_item"]
    assert (lines, write["argument"], write["offset"]) == ({6, 8}, "tile", 4 * (y % 8 * 8 + x % 8))
    assert (other_x, other_y) == (x - x % 8 + y % 8, y - y % 8 + x % 8) != (x, y)


@pytest.mark.parametrize("variant, distances", [pytest.param("same", [1], marks=pytest.mark.sanitize),
                                                ("overlap", [8192, 8193])])
def test_arguments_that_share_memory(run, device, variant, distances):
    lines, write, read = sides_of_race(run, device, variant)
    assert lines == {13, 14} and write["work_item"][0] - read["work_item"][0] in distances
    assert (write["argument"], write["offset"]) == ("out", 4 * write["work_item"][0])
    assert read["argument"] == "in" and read["offset"] // 4 - read["work_item"][0] in (0, 1)


@pytest.mark.slow
def test_largest_group_with_no_local_memory_to_spare(run, device):
    assert sides_of_race(run, device, "largest")[0] == {18, 20}


@pytest.mark.parametrize("variant", VARIANTS)
def test_corrected_races(run, device, variant):
    result = run(probe("data_race", "fixed", variant), device | REQUIRED)
    # NVIDIA vouches only for groups of 256.
    result.allow("work-group-size", "likely", "warning")
    assert (result.status, result.errors, len(result.of_type("twin"))) == (0, [], 1)


@pytest.mark.sanitize
def test_skipped_barrier(run, device):
    result = run(probe("skipped_barrier"), device | TWINS_ONLY)
    assert_all_checked(result)
    finding = assert_blames(result, "barrier-divergence", "probes/skipped_barrier.c")
    assert (finding["access"]["kind"], finding["access"]["line"]) == ("barrier", 7)
    assert 192 <= finding["access"]["work_item"][0] < 255 and "but work-item (255,0,0)" in finding["message"]
    assert_clean(run(probe("skipped_barrier", "fixed"), device | REQUIRED))


@simulated_only
@pytest.mark.parametrize("parts, missed", [(7, {"races": 1, "uninitialized": 1}),
                                           (16, {"races": 2, "uninitialized": 1})])
def test_shadows_give_way_to_the_programs_buffers(run, parts, missed):
    """The larger buffer's shadow for races is more than the device allows in one piece."""
    result = run([BUILD / "tests/e2e/races/fills_device", parts],
                 simulated(personality="amd", memory=64 << 20) | {"CLBLAME_ALL": 1})
    result.allow("memory-overcommit", "likely", "note")
    assert result.status == 0, result.stderr
    assert {group["check"]: group["launches"] for group in result.summary["unchecked"]} == missed
    assert "no room for the shadow" in result.text and "the program needed the memory" in result.text


JUMPING = """#include "arguments.h"
kernel void test_jump(ARGUMENTS) {
    int i = 0;
    scratch[get_local_id(0)] = in[get_global_id(0)];
    if (zero)
        goto %s;
    for (; i < 3 + zero; i++) {
        scratch[get_local_id(0)] *= 2;
    inside:
        scratch[get_local_id(0)] += i;
    }
behind:
    out[get_global_id(0)] = scratch[get_local_id(0)];
}"""


@pytest.mark.parametrize("label, missed", [("inside", ["races", "uninitialized"]), ("behind", [])])
def test_local_memory_with_no_shadow_fails_a_run_that_requires_checks(run, device, tmp_path, label, missed):
    path = tmp_path / "jump.cl"
    path.write_text(JUMPING % label)
    result = run(kernels(path, options="-w"), device | {"CLBLAME_ALL": 1, "CLBLAME_REQUIRE_CHECKED": 1})
    groups = result.summary["unchecked"]
    assert (result.status, result.findings) == (int(bool(missed)), [])
    assert sorted(group["check"] for group in groups if "jumps into a loop" in group["reason"]) == missed
    assert result.stdout == run(kernels(path, options="-w"), device, preload=False).stdout
