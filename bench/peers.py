"""Runs clblame and other tools on the same kernels and probes, and prints Markdown tables."""
from __future__ import annotations

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, median
from typing import Callable, Iterator

from runner import probes
from runner.figures import table
from runner.kernel_suite import Sample, Suite

CUDA_SOURCE = Path(__file__).resolve().parent / "peers" / "suite.cu"
MODES = ("bounds", "races", "uninitialized")
SANITIZER_TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")


def rounded(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}" if ratio >= 10 else f"{ratio:.2f}"


def row(name: str, bare: Callable[[], Sample], tool: Callable[[], Sample], rounds: int) -> list[str]:
    """Each ratio is taken within a round."""
    pairs = [(bare().seconds, tool().seconds) for _ in range(rounds)]
    ratios = [median(checked[kernel] / plain[kernel] for plain, checked in pairs) for kernel in pairs[0][0]]
    return [name, *map(rounded, [*ratios, geometric_mean(ratios)])]


def clblame_rows(suite: Suite, given: argparse.Namespace) -> Iterator[list[str]]:
    for prove in ("1", "0"):
        for suite.mode in MODES:
            yield row(f"clblame --{suite.mode}" + (", no proofs" if prove == "0" else ""),
                      lambda: suite.run(given.side, given.seconds, {}),
                      lambda: suite.checked(given.side, given.seconds, CLBLAME_PROVE=prove), given.rounds)


def oclgrind_rows(suite: Suite, given: argparse.Namespace) -> Iterator[list[str]]:
    for name in ("Oclgrind", "Oclgrind --data-races", "Oclgrind --uninitialized"):
        yield row(name, lambda: suite.run(given.side, given.seconds, {}),
                  lambda: suite.run(given.side, 0, {"PROBE_PLATFORM": "Oclgrind"}, name.lower().split()), 1)


def sanitizer_rows(suite: Suite, given: argparse.Namespace) -> Iterator[list[str]]:
    subprocess.run(["nvcc", "-O3", "-lineinfo", "-arch=native", CUDA_SOURCE, "-o", suite.scratch / "suite"],
                   check=True)
    cuda = Suite(suite.scratch, "", suite.scratch, "", "suite")
    for tool in SANITIZER_TOOLS:
        under = ["compute-sanitizer", "--error-exitcode", "1", "--tool", tool]
        yield row(f"compute-sanitizer {tool}", lambda: cuda.run(given.side, given.seconds, {}),
                  lambda: cuda.run(given.side, given.seconds, {}, under), 1)


def speed(given: argparse.Namespace, scratch: Path) -> str:
    suite = Suite(given.build.resolve(), given.platform, scratch, MODES[0])
    first = suite.checked(64, 0)
    rows, notes = list(clblame_rows(suite, given)), []
    if shutil.which("oclgrind") and given.side <= given.oclgrind_side:
        rows += oclgrind_rows(suite, given)
    else:
        notes.append(f"Oclgrind is left out: it is not installed, or the side is over {given.oclgrind_side}.")
    if shutil.which("nvcc") and shutil.which("compute-sanitizer") and "NVIDIA" in given.platform:
        rows += sanitizer_rows(suite, given)
        notes.append("compute-sanitizer's times are over those of the bare CUDA program.")
    else:
        notes.append("compute-sanitizer is left out: it needs CUDA, and --platform NVIDIA.")
    return table(f"Times bare on {first.record('device')['name']}, side {given.side}",
                 ["Tool", *first.seconds, "geometric mean"], rows, " ".join(notes))


def main() -> None:
    sections: dict[str, Callable[[argparse.Namespace, Path], str]] = {
        "speed": speed, "probes": lambda given, scratch: probes.count(given.build.resolve(), scratch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sections", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--platform", default="Portable", help="part of the platform's name, for speed")
    parser.add_argument("--side", type=int, default=512, help="of the square of elements; 4096 suits a GPU")
    parser.add_argument("--oclgrind-side", type=int, default=1024, help="the largest that it is given")
    parser.add_argument("--seconds", type=float, default=0.2, help="for each kernel in each round")
    parser.add_argument("--rounds", type=int, default=3, help="of clblame; the peers get one")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for section in given.sections:
            print(sections[section](given, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
