"""Holds proofs to the twins. Each generated launch gets the smallest buffers with which it is still proven,
and then runs as a twin, which must find nothing, and must leave the same bytes written.

    PYTHONPATH=tests python3 -m e2e.proofs.compare bounds|races|uninitialized FIRST-SEED COUNT

PROBE_PLATFORM chooses the platform, by part of its name. It is not for a GPU, where a wrong proof could hang.
"""
import itertools
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from e2e.proofs.generator import Kernel, source_of
from e2e.proofs.launches import run_launches, which_are_proven
from harness import run_in

BATCH, LAUNCHES_EACH = 40, 8
SIZES = ("out_bytes", "in_bytes", "tile_bytes")
KERNEL_RULES = ("out-of-bounds", "misaligned", "data-race", "barrier-divergence", "uninitialized-read")


def tightened(ask, launches):
    """Bisects each size of each launch at once. A size that stays the least is left as it was."""
    searches = [[launch, size, 3, getattr(launch, size)] for launch in launches for size in SIZES]
    while active := [search for search in searches if search[3] - search[2] > 1]:
        tries = [replace(launch, **{size: (low + high) // 2}) for launch, size, low, high in active]
        for search, is_proven in zip(active, ask(tries)):
            search[2 + is_proven] = (search[2] + search[3]) // 2
    tight = [replace(launch, **{size: high for _, size, _, high in searches[3 * at:3 * at + 3]})
             for at, launch in enumerate(launches)]
    return list(itertools.compress(tight, ask(tight)))


def findings_of(result):
    """The kernel and the rule of each, and how often it came."""
    counts = {each["id"]: each["count"] for each in result.summary["counts"]}
    result.claimed |= {(each["pid"], each["id"], each["rule"]) for each in result.findings}
    return {(each["culprit"]["kernel"], each["message"], counts.get(each["id"], 1))
            for each in result.findings if each["rule"] in KERNEL_RULES}


def compare(run, source, kernels, mode, env):
    """Gives the number of launches that were tried, those proven, and the findings that proofs change."""
    def ask(launches):
        return which_are_proven(run, source, launches, env)

    source.write_text(source_of(kernels))
    env = env | {f"CLBLAME_{mode.upper()}": 1}
    tried = [kernel.launch() for kernel in kernels for _ in range(LAUNCHES_EACH)]
    proven = tightened(ask, list(itertools.compress(tried, ask(tried))))
    sampled = [replace(launch, samples=7 * (mode == "uninitialized")) for launch in proven]
    checked = findings_of(run_launches(run, source, sampled, env | {"CLBLAME_PROVE": 0}))
    if mode == "uninitialized":
        checked ^= findings_of(run_launches(run, source, sampled, env))
    return len(tried), len(proven), checked


def main(mode, first, count):
    tried = proven = wrong = 0
    for start in range(first, first + count, BATCH):
        with tempfile.TemporaryDirectory() as name:
            folders = (Path(name, str(number)) for number in itertools.count())
            seeds = range(start, min(start + BATCH, first + count))
            kernels = [Kernel(seed, mode == "races") for seed in seeds]
            outcome = compare(lambda *given, **more: run_in(next(folders), *given, **more),
                              Path(name, "kernels.cl"), kernels, mode, {"XDG_CACHE_HOME": name})
        tried, proven, wrong = tried + outcome[0], proven + outcome[1], wrong + len(outcome[2])
        for finding in outcome[2]:
            print(*finding, flush=True)
    print(f"{tried} launches, {proven} proven, {wrong} findings lost or changed")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
