"""Runs random programs that have one planted fault, and judges each verdict.

    PYTHONPATH=tests python3 tests/e2e/random_faults.py COUNT [PERSONALITY...]

prints, for each personality of the test driver, the share of verdicts that name the planted launch alone. The
personality "real" is the platform that TEST_GPU names, or else the CPU driver. CLBLAME_LIGHT is passed on.
"""
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import ANY_CERTAINTY, GPU, GPU_PERSONALITIES, POCL, REAL_GPU, printed, program, run_in, simulated


def uses_sync(seed):
    return seed % 8 == 0


def run_seed(folder, personality, seed, env=None):
    """Every other seed also turns on the behaviour that a driver's source leaves open."""
    doubtful = seed // 4 % 2 if not uses_sync(seed) else seed // 8 % 2
    device = (GPU if REAL_GPU else POCL) if personality == "real" else simulated(
        personality=personality, pocl=0, seed=seed, late_reset=doubtful, finished_waits_fail=doubtful)
    env = device | (env or {}) | {"CLBLAME_SYNC": int(uses_sync(seed))}
    return run_in(folder, program("random_fault", seed), env, timeout=60)


def judge(result, personality, seed):
    """Asserts that the verdict is true, and returns its certainty."""
    said, evidence = printed(result), f"{personality}, seed {seed}:\n{result.text}{result.stderr}"
    # A program that stops at an error leaves transfers behind.
    result.allow("pending-transfer", ANY_CERTAINTY, ("error", "warning"))
    found = result.allow("device-fault", ANY_CERTAINTY)
    assert len(found) == 1 and not result.unclaimed, evidence
    [finding] = found
    suspects = finding.get("candidates") or [finding["culprit"]]
    assert int(said["planted"]) in [suspect.get("launch") for suspect in suspects], evidence
    if uses_sync(seed) and said["gates"] == "0":
        assert finding["certainty"] == "proven", evidence
    elif personality == "unknown" and not uses_sync(seed):
        assert finding["certainty"] != "proven", evidence
    return finding["certainty"]


def outcome(personality, seed):
    with tempfile.TemporaryDirectory() as folder:
        try:
            env = {"CLBLAME_LIGHT": os.environ.get("CLBLAME_LIGHT")}
            return judge(run_seed(Path(folder), personality, seed, env), personality, seed)
        except Exception as error:
            print(f"{personality}, seed {seed}: {str(error)[:3000]}", file=sys.stderr)
            return "wrong"


def main(count, personalities):
    wrong = 0
    with ProcessPoolExecutor(int(os.environ.get("TEST_JOBS", os.cpu_count()))) as pool:
        for personality in personalities:
            seeds = range(1, count + 1)
            outcomes = list(zip(seeds, pool.map(outcome, [personality] * count, seeds, chunksize=8)))
            for sync in (False, True):
                tally = Counter(what for seed, what in outcomes if uses_sync(seed) == sync)
                exact = (tally["proven"] + tally["likely"]) / max(tally.total(), 1)
                print(personality, "with --sync" if sync else "by default", f"{exact:.1%} exact", dict(tally),
                      flush=True)
                wrong += tally["wrong"]
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:] or GPU_PERSONALITIES))
