"""Plants one race or one missing barrier in each generated kernel, and compares what CLBLAME_RACES and
Oclgrind find. Every third kernel is left correct. It fails if clblame misses a fault or its line, or blames a
correct kernel.

    PYTHONPATH=tests python3 -m e2e.races.planted FIRST-SEED COUNT

PROBE_PLATFORM chooses the platform, by part of its name.
"""
import argparse
import itertools
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from e2e.bounds.random_kernels.compare import BATCH, hashes
from e2e.bounds.random_kernels.program import Kernel, source_of
from e2e.bounds.random_kernels.tree import MISSING_BARRIER, RACE
from e2e.bounds.support import RUN_KERNELS
from e2e.races.support import RACES, lines_of
from harness import ANY_SEVERITY, run_in

CORRECT = "correct"
OCLGRIND = ["oclgrind", "--data-races", "--max-errors", "1000000", "--build-options", "-cl-opt-disable"]
FOUND, SILENT = "found", "silent"


def planted(first_seed, count):
    """Seeds that have no place for the fault whose turn it is are passed over."""
    kernels = map(Kernel, itertools.count(first_seed))
    for fault in itertools.islice(itertools.cycle([RACE, MISSING_BARRIER, CORRECT]), count):
        kernel = next(each for each in kernels if fault == CORRECT or each.plant(fault))
        kernel.fault = fault
        yield kernel


def run_kernels(kernels, env, wrapper=()):
    with tempfile.TemporaryDirectory() as name:
        Path(name, "kernels.cl").write_text(source_of(kernels))
        return run_in(Path(name), [*wrapper, RUN_KERNELS, "-w", "kernels.cl"], env | {"XDG_CACHE_HOME": name},
                      preload=not wrapper, timeout=60 + 30 * len(kernels))


def verdict(kernel, result, planted_lines):
    if kernel.name not in hashes(result.stdout):
        return "died"
    findings = [each for each in result.findings if each["culprit"].get("kernel") == kernel.name]
    races = [each for each in findings if each["rule"] == "data-race" and each["severity"] == "error"]
    result.allow("data-race", severity=ANY_SEVERITY)
    if any(each["rule"] != "data-race" for each in findings) or (findings and not races):
        return f"other finding: {findings[0]['message']}"
    if races and kernel.fault == RACE and not any(lines_of(each) & planted_lines for each in races):
        return f"other line: {races[0]['message']}"
    return FOUND if races else SILENT


def verdicts(kernels, device):
    """If the process dies, the kernels that are left run again, the first of them alone."""
    result = run_kernels(kernels, device | RACES)
    lines = {number for number, line in enumerate(source_of(kernels).splitlines(), 1) if f"@{RACE}" in line}
    found = {kernel.name: verdict(kernel, result, lines) for kernel in kernels}
    left = [kernel for kernel in kernels if found[kernel.name] == "died" and len(kernels) > 1]
    for part in filter(None, (left[:1], left[1:])):
        found |= verdicts(part, device)
    return found


def second_opinions(kernels):
    simulated = run_kernels(kernels, {"PROBE_PLATFORM": "Oclgrind"}, OCLGRIND)
    blamed = re.findall(r"data race.*\n\s*Kernel: (\w+)", simulated.stderr)
    return dict.fromkeys(hashes(simulated.stdout), SILENT) | dict.fromkeys(blamed, FOUND)


def is_right(kernel, text):
    return text == (SILENT if kernel.fault == CORRECT else FOUND)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    given = parser.parse_args()
    kernels, counts, wrong = list(planted(given.first, given.count)), Counter(), 0
    for batch in (kernels[start:start + BATCH] for start in range(0, len(kernels), BATCH)):
        ours = verdicts(batch, {})
        opinions = second_opinions(batch) if shutil.which("oclgrind") else {}
        for kernel in batch:
            text, theirs = ours[kernel.name], opinions.get(kernel.name, "not run")
            counts[kernel.fault, text.partition(":")[0], theirs] += 1
            wrong += not is_right(kernel, text)
            if (opinions and text != theirs) or not is_right(kernel, text):
                print(f"{kernel.name}, {kernel.fault}: {text}; Oclgrind: {theirs}", flush=True)
    print("| Kernel | clblame | Oclgrind | Count |\n|---|---|---|---|")
    for row, count in sorted(counts.items()):
        print(f"| {' | '.join(row)} | {count} |")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
