"""Random calls, many of them wrong, get the same results and answers with and without clblame."""
import pytest

from harness import POCL
from programs.hosts.support import HOSTS, LOADER, MOCK, ON_MOCK, allow_every_finding, compare

RANDOM_CALLS = HOSTS / "random_calls"
# One compilation then serves every group size.
ON_POCL = POCL | {"POCL_WORK_GROUP_SPECIALIZATION": "0"}
# A stale handle that was given out again could name an event of clblame's own.
ON_FRESH_MOCK = ON_MOCK | {"SIMGPU_FRESH_HANDLES": "1"}


def seeds(quick, total):
    return [pytest.param(seed, marks=[] if seed <= quick else [pytest.mark.slow])
            for seed in range(1, total + 1)]


def assert_same_calls(run, command, env, extra=None):
    result = compare(run, command, env, extra, expect=["done"])
    assert result.summary["launches"] > 0 and result.summary["errors"] > 0
    assert [finding for finding in result.findings if finding["rule"] in ("device-fault", "hang")] == []
    allow_every_finding(result)


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_on_pocl(run, seed):
    assert_same_calls(run, [RANDOM_CALLS, LOADER, seed, 1000], ON_POCL)


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_with_stale_handles(run, seed):
    assert_same_calls(run, [RANDOM_CALLS, MOCK, seed, 2000, "forgiving"], ON_FRESH_MOCK)


@pytest.mark.sanitize
@pytest.mark.parametrize("option", ["CLBLAME_TRACE", "CLBLAME_SYNC"])
def test_with_an_option_that_does_more_for_each_call(run, option):
    assert_same_calls(run, [RANDOM_CALLS, MOCK, 0, 1000, "forgiving"], ON_FRESH_MOCK, {option: "1"})
    assert_same_calls(run, [RANDOM_CALLS, LOADER, 0, 500], ON_POCL, {option: "1"})
