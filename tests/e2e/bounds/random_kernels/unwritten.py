"""Takes one initialization out of each generated kernel, and compares what CLBLAME_UNINITIALIZED and
Oclgrind find. Every third kernel is left correct. It fails if clblame misses a fault or its line, or blames a
correct kernel.

    PYTHONPATH=tests python3 -m e2e.bounds.random_kernels.unwritten [--jobs N] FIRST-SEED COUNT

PROBE_PLATFORM chooses the platform, by part of its name.
"""
import argparse
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.bounds.random_kernels.compare import BATCH, DIED, hashes
from e2e.bounds.random_kernels.program import Kernel, source_of
from e2e.bounds.random_kernels.tree import MISSING_INITIALIZATION
from e2e.bounds.support import RUN_KERNELS
from harness import run_in

OCLGRIND = ["oclgrind", "--uninitialized", "--max-errors", "1000000", "--build-options", "-cl-opt-disable"]
RULE = "uninitialized-read"
FOUND, SILENT = "found", "silent"


def kernel_of(seed):
    kernel = Kernel(seed)
    kernel.expected = FOUND if seed % 3 and kernel.plant(MISSING_INITIALIZATION) else SILENT
    return kernel


def first_use(kernel, kernels):
    """The number of the line behind the planted one, where the generator always uses the value."""
    lines = list(enumerate(source_of(kernels[:kernels.index(kernel) + 1]).splitlines(), 1))
    return max(number for number, line in lines if f"@{MISSING_INITIALIZATION}" in line) + 1


def clblame_says(kernel, kernels, result):
    findings = [each for each in result.allow(RULE) if each["culprit"]["kernel"] == kernel.name]
    others = [each for each in result.errors
              if each["rule"] != RULE and each["culprit"].get("kernel") == kernel.name]
    if others:
        return f"{others[0]['rule']}: {others[0]['message']}"
    if any(f'"{kernel.name}" runs unchecked' in notice for notice in result.notices):
        return f"unchecked: {result.notices[0]}"
    lines = [each["access"]["line"] for each in findings]
    if lines and kernel.expected == FOUND and first_use(kernel, kernels) not in lines:
        return f"other line: {findings[0]['message']}"
    return FOUND if findings else SILENT


def oclgrind_says(kernel, kernels, result):
    return FOUND if re.search(rf"[Uu]ninitiali.*\n\s*Kernel: {kernel.name}\b", result.stderr) else SILENT


def verdicts(kernels, env, judge=clblame_says, wrapper=()):
    """If the process dies, the kernels that are left run again, the first of them alone."""
    with tempfile.TemporaryDirectory() as name:
        Path(name, "kernels.cl").write_text(source_of(kernels))
        result = run_in(Path(name), [*wrapper, RUN_KERNELS, "-w", "kernels.cl"],
                        env | {"CLBLAME_UNINITIALIZED": 1, "XDG_CACHE_HOME": name}, preload=not wrapper,
                        timeout=60 + 30 * len(kernels))
    finished = hashes(result.stdout)
    found = {each.name: judge(each, kernels, result) for each in kernels if each.name in finished}
    left = [each for each in kernels if each.name not in found]
    if left and len(kernels) == 1:
        return {left[0].name: DIED}
    for part in filter(None, (left[:1], left[1:])):
        found |= verdicts(part, env, judge, wrapper)
    return found


def second_opinions(kernels):
    """Oclgrind's search for uninitialised values gives up at fract."""
    fit = [kernel for kernel in kernels if "fract(" not in source_of([kernel])]
    return verdicts(fit, {"PROBE_PLATFORM": "Oclgrind"}, oclgrind_says, OCLGRIND) if fit else {}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="without Oclgrind")
    given = parser.parse_args()
    kernels, counts = [kernel_of(seed) for seed in range(given.first, given.first + given.count)], Counter()
    batches = [kernels[start:start + BATCH] for start in range(0, len(kernels), BATCH)]
    with ThreadPoolExecutor(given.jobs) as pool:
        answers = pool.map(lambda each: (verdicts(each, {}), {} if given.alone else second_opinions(each)),
                           batches)
        for batch, (ours, theirs) in zip(batches, answers):
            for kernel in batch:
                text, other = ours[kernel.name], theirs.get(kernel.name, "not asked")
                counts[kernel.expected, text.partition(":")[0], other] += 1
                if text != kernel.expected or other not in (text, "not asked"):
                    print(f"{kernel.name}: expected {kernel.expected}; {text}; Oclgrind: {other}", flush=True)
    print("| Expected | clblame | Oclgrind | Kernels |\n|---|---|---|---|")
    for row, count in sorted(counts.items()):
        print(f"| {' | '.join(row)} | {count} |")
    return any(expected != ours for expected, ours, _ in counts)


if __name__ == "__main__":
    sys.exit(main())
