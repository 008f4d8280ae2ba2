"""A launch is proven up to the very size at which a check could find something, and no further."""
from dataclasses import replace
from pathlib import Path

import pytest

from assertions import assert_blames, assert_clean
from e2e.bounds.support import ALWAYS_TWINS, CHECKED, DEVICES, assert_all_checked
from e2e.proofs import compare
from e2e.proofs.generator import Kernel
from e2e.proofs.launches import HEAD, Launch, run_launches, which_are_proven
from harness import POCL, sanitize

RUNNER = "tests/e2e/proofs/run_launches.c"
KERNELS = (Path(__file__).parent / "kernels.cl").read_text()
on_each_device = pytest.mark.parametrize("device", DEVICES)

# For each mode: a launch that is proven, and changes that each leave it to the twin.
LIMITS = {
    "BOUNDS": [
        (Launch("test_guarded", out_bytes=120, in_bytes=120),
         [{"n": 31}, {"out_bytes": 119}, {"in_bytes": 116}]),
        (Launch("test_guarded", n=99, group_width=0, out_bytes=128), [{"offset": 1}, {"width": 33}]),
        (Launch("test_rows", height=4, group_height=2, out_bytes=360), [{"m": 4}, {"n": 31}]),
        (Launch("test_neighbours", in_bytes=124), [{"n": 31}]),
        (Launch("test_strides", n=1000, out_bytes=4000), [{"n": 1001}, {"n": -1}]),
        (Launch("test_wraps", n=3), [{"n": 2}, {"n": 250}]),
        (Launch("test_indirect", n=0), [{"n": 1}]),
        (Launch("test_masked", out_bytes=64), [{"out_bytes": 60}]),
        (Launch("test_row", m=0), [{"m": 1}, {"height": 5, "group_height": 5}]),
        (Launch("test_cast", m=2), [{"m": 1}]),
        (Launch("test_reduce"), [{"tile_bytes": 28}]),
        (Launch("test_tiles", n=25, in_bytes=128), [{"n": 33}])],
    "RACES": [
        (Launch("test_guarded", is_in_place=1), [{"height": 2}]),
        (Launch("test_rows", height=4, group_height=2), []),
        (Launch("test_neighbours"), [{"is_in_place": 1}]),
        (Launch("test_strides", n=1000), [{"height": 2}]),
        (Launch("test_masked"), [{"is_in_place": 1}]),
        (Launch("test_reduce"), [{"m": 0}]),
        (Launch("test_tiles"), [{"m": 0}]),
        (Launch("test_leaves", n=32), [{"n": 31}])],
    "UNINITIALIZED": [
        (Launch("test_guarded", uploaded_bytes=0), [{"is_in_place": 1}]),
        (Launch("test_rows", height=4, group_height=2, uploaded_bytes=0), [{"n": 40}]),
        (Launch("test_strides", uploaded_bytes=120), [{"uploaded_bytes": 116}]),
        (Launch("test_tiles"), [{"group_width": 4}]),
        (Launch("test_unset", n=32), [{"n": 31}])]}


@pytest.fixture
def source(tmp_path):
    """source(NAME...) gives a file with those of the kernels."""
    def with_kernels(*names):
        chosen = [text for text in KERNELS.split("\n\n") if any(f" {name}(" in text for name in names)]
        (tmp_path / "kernels.cl").write_text(HEAD + "\n".join(chosen))
        return tmp_path / "kernels.cl"

    return with_kernels


@pytest.mark.parametrize("mode", [pytest.param("BOUNDS", marks=sanitize), "RACES", "UNINITIALIZED"])
def test_the_limits_of_proofs(run, source, mode):
    expected = {replace(launch, **change): not change for launch, changes in LIMITS[mode]
                for change in [{}, *changes]}
    file = source(*(launch.kernel for launch in expected))
    proven = which_are_proven(run, file, expected, POCL | {f"CLBLAME_{mode}": 1})
    assert dict(zip(expected, proven)) == expected


@on_each_device
def test_a_proven_launch_counts_as_checked(run, source, device):
    for env, proven in ({}, 1), (ALWAYS_TWINS, 0):
        result = run_launches(run, source("test_guarded"), [Launch("test_guarded")],
                              device | env | {"CLBLAME_REQUIRE_CHECKED": 1})
        assert_clean(result)
        assert (result.summary["checked_launches"], result.summary["proven_launches"]) == (1, proven)


@on_each_device
def test_a_proven_launch_writes_just_its_own_elements(run, source, device):
    launch = Launch("test_guarded", n=31, out_bytes=128, uploaded_bytes=0, samples=32)
    result = run_launches(run, source("test_guarded"), [launch], device | {"CLBLAME_UNINITIALIZED": 1})
    finding = result.finding("uninitialized-read")
    assert (finding["access"]["offset"], finding["culprit"]["launch"]) == (124, 33)
    assert result.summary["counts"][0]["count"] == 1 and 'test_guarded' in result.text


@sanitize
@on_each_device
@pytest.mark.parametrize("width, count, words", [(32, 31, "31 such"), (4096, 2048, "at least 2048 such")])
def test_a_fault_after_many_launches_that_needed_no_read(run, source, device, width, count, words):
    launch = Launch("test_indirect", width, n=1, out_bytes=4, repeats=100)
    result = run_launches(run, source("test_indirect"), [launch], device | CHECKED | ALWAYS_TWINS)
    assert_all_checked(result)
    finding = assert_blames(result, "out-of-bounds", RUNNER, "launch")
    assert (finding["culprit"]["launch"], finding["access"]["count"]) == (101, count) and words in result.text


@pytest.mark.parametrize("mode", ["bounds", pytest.param("races", marks=pytest.mark.slow),
                                  pytest.param("uninitialized", marks=pytest.mark.slow)])
def test_generated_launches(run, tmp_path, mode):
    kernels = [Kernel(seed, mode == "races") for seed in range(12)]
    tried, proven, changed = compare.compare(run, tmp_path / "kernels.cl", kernels, mode, POCL)
    assert proven > tried / 4 and not changed
