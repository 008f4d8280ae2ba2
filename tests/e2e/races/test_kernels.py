"""Each kind of race and of divergence is found with its lines, and its correction is left alone."""
import re

import pytest

from e2e.races import planted
from e2e.races.support import RACES, TWINS_ONLY, assert_correct, assert_finds_each_mistake, cases, lines_of
from harness import POCL, PRELOAD

MISTAKES = ["common_mistakes.cl",
            *(pytest.param(file, marks=pytest.mark.slow) for file in ("races.cl", "divergence.cl"))]


@pytest.mark.parametrize("file", MISTAKES)
def test_mistakes(run, device, file):
    assert_finds_each_mistake(run(cases(file), device | TWINS_ONLY), file)


@pytest.mark.parametrize("file", MISTAKES)
def test_corrections(run, device, file):
    assert_correct(run, device, cases(file, options="-DFIXED"))


@pytest.mark.slow
def test_correct_code(run, device):
    assert_correct(run, device, cases("correct.cl"))


@pytest.mark.slow
def test_what_cannot_be_judged_is_listed(run, device):
    result = run(cases("other_order.cl"), device | RACES | {"CLBLAME_REQUIRE_CHECKED": 1})
    assert (result.status, result.findings) == (1, [])
    missed = {(group["check"], *group["kernels"]): group["reason"] for group in result.summary["unchecked"]}
    assert "atomic functions and fences" in missed["races", "test_last_group_adds_up"]
    assert "jumps that cannot be followed" in missed["races", "test_jump_backwards"]


@pytest.mark.slow
def test_linked_sources(run):
    """Not for a GPU: the twin does not avoid a barrier in another source."""
    result = run(cases("uses_library.cl", "library.cl"), POCL | TWINS_ONLY)
    assert lines_of(result.finding("data-race")) == {4, 6}
    assert lines_of(result.finding("barrier-divergence")) == {10}
    assert_correct(run, POCL, cases("uses_library.cl", "library.cl", options="-DFIXED"))


def test_twin_keeps_its_groups_together(run):
    """Oclgrind is the driver here, and would complain if the twin itself skipped a barrier. It cannot run
    what inlining leaves behind."""
    under = ["oclgrind", "--build-options", "-cl-opt-disable -Dalways_inline=unused",
             "sh", "-c", f'LD_PRELOAD="{PRELOAD} $LD_PRELOAD" exec "$@"', "sh"]
    env = RACES | {"LD_PRELOAD": None, "PROBE_PLATFORM": "Oclgrind"}
    result = run([*under, *cases("divergence.cl")], env)
    assert_finds_each_mistake(result, "divergence.cl")
    # Copies and waits are made as they are written.
    assert set(re.findall(r"Kernel: +test_(\w+)", result.stderr)) == {"copy_arguments", "wait_arguments",
                                                                      "copy_never_awaited"}


def test_original_never_reaches_the_device(run, device):
    result = run(cases("common_mistakes.cl"), device | TWINS_ONLY | {"CLBLAME_RACES": 0})
    assert (result.status, result.stdout) == (1, "") and "an original kernel" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("first_seed", [0, 1000, 2000])
def test_planted_faults(device, first_seed):
    kernels = list(planted.planted(first_seed, 24))
    verdicts = planted.verdicts(kernels, device)
    assert {each.name: verdicts[each.name] for each in kernels
            if not planted.is_right(each, verdicts[each.name])} == {}
