"""Threads do everything at once. A seed picks the mix and the fault; the scheduler adds the rest."""
import os
import random

import pytest

from harness import BUILD, ROOT, printed, simulated
from stress.long_running.support import ON_NULL
from stress.injected_fault import assert_verdict_fits, at_launch, at_line

FEATURES = ["queues", "handover", "callbacks", "blockers", "contexts", "shared-queue", "out-of-order",
            "forks"]
UNORDERLY = {"shared-queue", "out-of-order"}
FIRST_SEED = int(os.environ.get("STRESS_FIRST_SEED", 1))
SEEDS = int(os.environ.get("STRESS_SEEDS", 60))
SYNC = {"CLBLAME_SYNC": 1}
# With only this driver to excuse, ThreadSanitizer can go on checking clblame's memcpy and memset.
STRICTLY_ON_NULL = ON_NULL | {"TSAN_OPTIONS": f"suppressions='{ROOT}/tests/stress/tsan.supp'"}


def seeds(quick, sanitized, share=1):
    """The first few seeds are the short run, and of those the first few also run under the sanitizers."""
    def marks(index):
        return [pytest.mark.sanitize] if index < sanitized else [] if index < quick else [pytest.mark.slow]

    return pytest.mark.parametrize("seed", [pytest.param(FIRST_SEED + index, marks=marks(index))
                                            for index in range(max(quick, SEEDS // share))])


def workload(seed, threads, launches, words):
    return [BUILD / "tests" / "stress" / "threads", seed, threads, launches, *words]


def own_findings(result):
    """Those of the program itself, and not of its children."""
    assert result.status == 0, result.stderr
    return [finding for finding in result.findings if str(finding["pid"]) == printed(result)["pid"]]


def on_null(result):
    """That driver keeps no source, so nothing shows that the launches share their tally through atomics."""
    result.records = [record for record in result.records
                      if (record.get("rule"), record.get("severity")) != ("queue-race", "warning")]
    return result


def assert_no_finding(result):
    assert own_findings(result) == [], result.text
    [summary] = [one for one in result.of_type("summary") if str(one["pid"]) == printed(result)["pid"]]
    assert str(summary["launches"]) == printed(result)["launches"]


@seeds(2, sanitized=1, share=4)
def test_at_full_speed(run, seed):
    """The null driver has no lock, which would slow the threads and hide races from the sanitizer."""
    env = STRICTLY_ON_NULL | (SYNC if seed % 4 == 0 else {})
    assert_no_finding(on_null(run(workload(seed, 6, 2500, FEATURES), env)))


@seeds(1, sanitized=0, share=6)
def test_children_that_carry_on(run, seed):
    result = on_null(run(workload(seed, 4, 600, [*FEATURES, "calling-forks"]), STRICTLY_ON_NULL))
    assert_no_finding(result)
    assert {finding["rule"] for finding in result.findings} == {"fork"}


@seeds(1, sanitized=0, share=10)
@pytest.mark.parametrize("option", [None, "CLBLAME_SYNC", "CLBLAME_BOUNDS"])
def test_without_a_fault_every_launch_runs_once(run, seed, option):
    result = run(workload(seed, 4, 120, FEATURES), simulated() | ({option: 1} if option else {}))
    assert_no_finding(result)
    assert printed(result)["missing"] == "0"


def judge_fault(run, rng, threads, features, env):
    """Returns the verdict, or None if the fault fell on a launch that was cancelled."""
    launches = rng.choice([20, 100, 400])
    fault_at = rng.randint(1, threads * launches)
    if rng.random() < 0.5:
        truth, env = at_launch(fault_at), env | simulated(kill_at_launch=fault_at)
    else:
        truth, env = at_line("tests/stress/threads/launch.c", "far"), env | simulated()
        features = [*features, f"far={fault_at}"]
    result = run(workload(rng.getrandbits(32), threads, launches, features), env)
    if printed(result).get("spared") == "1":
        assert_no_finding(result)
        return None
    findings = own_findings(result)
    assert printed(result)["dead"] == "1"
    assert {finding["rule"] for finding in findings} == {"device-fault"}, result.text
    assert result.summary["errors"] == 1, result.text
    for finding in findings:
        assert_verdict_fits(finding, truth, orderly=not UNORDERLY & set(features))
    return findings[-1]


@seeds(10, sanitized=3)
def test_a_fault_at_a_random_point(run, seed):
    rng = random.Random(seed)
    features = [feature for feature in FEATURES if rng.random() < (0.25 if feature in UNORDERLY else 0.6)]
    judge_fault(run, rng, rng.randint(1, 6), features, SYNC if rng.random() < 0.25 else {})


@seeds(2, sanitized=0, share=4)
def test_a_fault_on_the_only_busy_queue_is_proven(run, seed):
    """Listing every launch in flight would also pass the test above."""
    assert judge_fault(run, random.Random(seed), 1, ["forks"], {})["certainty"] == "proven"
